"""Casts, against exact arithmetic on fractions."""

import math
from bisect import bisect_right
from functools import cache

import numpy as np
import pytest

from ascgpu import asc, dtypes
from ascgpu.asc import reg
from tests.asc.reg.harness import FLOATS, Case, check, lanewise, numpy_type, refusal
from tests.support.backends import wide
from tests.support.kernels import check_cases, fault
from tests.support.rounding import ROUNDINGS, exactly_rounded, integral, to_integer

MODES = ["RINT", "FLOOR", "CEIL", "ROUND", "TRUNC"]
SLOTS = ["ZERO", "ONE", "TWO", "THREE"]
TARGETS = {
    "int4x2": "int16 float16 bfloat16",
    "int8": "int16 float16 int32",
    "uint8": "uint16 float16 uint32",
    "hifloat8": "float16 float32",
    "float8_e5m2": "float32",
    "float8_e4m3fn": "float32",
    "int16": "int4x2 uint8 float16 int32 uint32 float32",
    "uint16": "uint8 uint32",
    "float16": "int4x2 int8 uint8 hifloat8 int16 bfloat16 int32 float32",
    "bfloat16": "float16 int32 float32",
    "int32": "uint8 int16 uint16 float32 int64",
    "uint32": "uint8 int16 uint16",
    "float32": "hifloat8 float8_e5m2 float8_e4m3fn int16 float16 bfloat16 int32 int64",
    "int64": "int32 float32",
}
ALWAYS_SATURATED = [("int16", "uint32"), ("float16", "int32")]
BY_TRAIT = "set_ctrl_spr(0, start_bit=60, end_bit=60)"


@cache
def hifloat8_numbers():
    """By code. A prefix gives the widths of a signed exponent, whose leading 1 is implied, and a fraction."""
    numbers = [0.0] + [2.0 ** (code - 23) for code in range(1, 8)]
    for code in range(8, 128):
        text = f"{code:07b}"
        prefixes = {"0001": 0, "001": 1, "01": 2, "10": 3, "11": 4}
        (prefix,) = filter(text.startswith, prefixes)
        field, fraction = text[len(prefix) :][: prefixes[prefix]], text[len(prefix) + prefixes[prefix] :]
        exponent = int("1" + field[1:], 2) * (-1) ** int(field[0]) if field else 0
        numbers.append(2.0**exponent * (1 + int(fraction, 2) / 2 ** len(fraction)))
    return numbers


@cache
def hifloat8_ladder():
    return sorted(hifloat8_numbers())


def to_hifloat8(x, source, mode, saturate):
    if x != x:
        return 0 if saturate else 0x80
    ladder = hifloat8_ladder()
    above = min(bisect_right(ladder, abs(x)), 127)
    low, high = ladder[above - 1 : above + 1]
    threshold = 0.5
    if mode == "HYBRID" and not 2.0**-3 <= abs(x) < 16:
        bits = int(np.array(x, source).view(f"u{np.dtype(source).itemsize}"))
        threshold = (bits % 2 * 2 + 1) / 4 if source == "float16" else bits % 2**14 / 2**14
    up = (abs(x) - low) / (high - low) >= threshold and abs(x) >= 2.0**-23
    code = hifloat8_numbers().index(high if up else low)
    return (code - (saturate and code == 0x6F)) | (0x80 * (x < 0 and code > 0))


def numbers_in(register, name):
    """One list for each element, which has two numbers in int4x2."""
    if name == "int4x2":
        return [[(byte % 16 ^ 8) - 8, (byte // 16 ^ 8) - 8] for byte in register.tolist()]
    if name == "hifloat8":
        table = [math.inf if code == 0x6F else number for code, number in enumerate(hifloat8_numbers())]
        table += [math.nan, *(-number for number in table[1:])]
        return [[table[code]] for code in register]
    return [[each] for each in (register if "int" in name else register.astype(np.float64)).tolist()]


def converted(x, source, target, mode, saturate):
    if target == "hifloat8":
        return to_hifloat8(x, source, mode, saturate)
    if "int" in target:
        limits = (-8, 7) if target == "int4x2" else dtypes.of(target).limits
        return to_integer(x, limits, ROUNDINGS[mode], saturate or (source, target) in ALWAYS_SATURATED)
    has_choice = target != "float32" and source != "hifloat8" and (source, target) != ("float16", "bfloat16")
    return exactly_rounded(x, dtypes.of(target), ROUNDINGS[mode], saturate and has_choice)


def expect(r, x, source, target, mode, saturate, slot):
    """Lay the results out in `r.d`."""
    numbers = numbers_in(x, source)
    results = [[converted(each, source, target, mode, saturate) for each in group] for group in numbers]
    r.d.view(np.uint8)[:] = 0
    for element in np.flatnonzero(r.active):
        if target == "int4x2":
            if element % 2 == 0:
                r.d[2 * element + slot] = results[element][0] % 16 + results[element + 1][0] % 16 * 16
        elif len(x) <= len(r.d):
            r.d[element * len(r.d) // len(x) + slot] = results[element][0]
        else:
            width = len(results[element])
            lane, place = divmod(element, width * len(x) // len(r.d))
            if place == slot:
                r.d[width * lane :][:width] = results[element]


def near_ties(r, rng):
    """Half of the lanes get few significant bits, which makes for ties, across the targets' ranges."""
    if r.x.dtype.name in (*FLOATS, "int32", "int64"):
        low, high = (0, 8 * r.x.itemsize - 2) if r.x.dtype.kind == "i" else (-26, 18)
        digits, chosen = rng.choice([2, 3, 4, 5, 9, 12, 25], len(r.x)), rng.random(len(r.x)) < 0.5
        scales = 2.0 ** (rng.integers(low, high, len(r.x)) - digits) * rng.choice([-1, 1], len(r.x))
        r.x[chosen] = (rng.integers(1 << digits - 1, 1 << digits) * scales)[chosen]


def conversion(source, target, mode, saturate, slot, *, pair=False, asked=None):
    """The trait asks for what is expected, unless `asked` says otherwise."""
    sat_mode = "SAT" if (saturate if asked is None else asked) else "NO_SAT"
    trait = f"RegLayout.{SLOTS[slot]}, SatMode.{sat_mode}, MaskMergeMode.ZEROING, RoundMode.CAST_{mode}"
    return Case(
        f"cast(d, x, m, trait=CastTrait({trait}))",
        lambda r: expect(r, r.x, source, target, mode, saturate, slot),
        x=source,
        d=target,
        pair=pair,
        inputs=near_ties,
    )


def modes_of(source, target):
    """One that is there twice is tried with and without saturation."""
    if target == "hifloat8":
        return ["ROUND", "ROUND", "HYBRID", "HYBRID"]
    widens = numpy_type(source).itemsize == 1 or (target == "float32" and numpy_type(source).itemsize == 2)
    if widens or "float8" in target or ("int" in source and "int" in target):
        return ["RINT", "RINT"]
    return [*MODES, "ODD"] if (source, target) == ("float32", "float16") else MODES


def conversions():
    number = 0
    for source, targets in TARGETS.items():
        for target in targets.split():
            small, large = sorted(numpy_type(each).itemsize for each in (source, target))
            slots = 4 if "int4x2" in (source, target) else large // small
            for mode in modes_of(source, target):
                number += 1
                yield conversion(source, target, mode, number % 2 == 0, number % 7 % slots)
            if large == 8:
                yield conversion(source, target, "FLOOR", True, 0, pair=True)


def others():
    def exp_sub(r, slot):
        step = 4 // r.x.itemsize
        x, y = (each[slot::step].astype(np.float32) for each in (r.x, r.y))
        power = np.exp((x - y).astype(np.float64)).astype(np.float32)
        r.d[:] = np.where(r.active[slot::step] & ~(power < 2.0**-126), power, 0)

    for dtype, slot in (("float16", 1), ("float16", 0), ("float32", 0), ("float16", 1), ("float16", 1)):
        code = f"exp_sub(d, x, y, m, layout=RegLayout.{SLOTS[slot]})"
        yield Case(code, lambda r, slot=slot: exp_sub(r, slot), x=dtype, y=dtype, d="float32", ulps=4)
    for slot in range(2):
        yield Case(
            f"muls_cast(d, x, s, m, layout=RegLayout.{SLOTS[slot]})",
            lambda r, slot=slot: expect(r, r.x * r.s, "float32", "float16", "ROUND", False, slot),
            x="float32",
            d="float16",
            s="float32",
            inputs=near_ties,
        )
    for mode in MODES:
        for dtype in (*FLOATS, "bfloat16"):
            code = f"truncate(d, d, m, round_mode=RoundMode.CAST_{mode})"
            yield lanewise(
                code, lambda r, mode=mode: [integral(float(x), ROUNDINGS[mode]) for x in r.d], d=dtype
            )


@wide
@pytest.mark.parametrize("table", [conversions, others])
def test_table(backend, table):
    check(table(), BY_TRAIT)


def test_some_of_each_table_compiled(compiled_backend):
    check([*list(conversions())[::13], *list(others())[::6]], BY_TRAIT)


@pytest.mark.parametrize(
    ("prologue", "floats", "integers"),
    [
        ("", False, True),
        ("set_ctrl_spr(0, start_bit=48, end_bit=48)\nset_ctrl_spr(3, start_bit=59, end_bit=60)", True, False),
        ("set_ctrl_spr(1, start_bit=59, end_bit=60)\nasc.init_soc_state()", False, True),
    ],
)
def test_ctrl_overrules_the_trait_until_bit_60_is_cleared(interpreted, prologue, floats, integers):
    targets = {"float16": floats, "float8_e4m3fn": floats, "int16": integers}
    cases = [conversion("float32", name, "RINT", sat, 0, asked=not sat) for name, sat in targets.items()]
    check(cases, prologue)


def test_bit_50_keeps_nan_in_a_saturated_float8(interpreted):
    def reference(r):
        r.d.view(np.uint8)[:] = 0
        r.d[::4] = np.clip(r.x, -448, 448)

    prologue = "set_ctrl_spr(0, start_bit=48, end_bit=48)\nset_ctrl_spr(1, start_bit=50, end_bit=50)"
    check([Case("cast(d, x, m)", reference, x="float32", d="float8_e4m3fn", made="all")], prologue)


@asc.jit
def write_and_read_ctrl(ub, gm, value):
    reg.set_ctrl_spr(value, start_bit=59, end_bit=60)
    gm.set_value(0, reg.get_ctrl_spr(start_bit=59, end_bit=60))
    gm.set_value(1, reg.get_ctrl_spr(start_bit=60, end_bit=60))
    reg.reset_ctrl_spr(start_bit=59, end_bit=60)
    gm.set_value(2, reg.get_ctrl_spr(start_bit=59, end_bit=60))


def test_ctrl_reads_back(interpreted):
    def reference(ub, gm, value):
        gm[:3] = value, value // 2, 2

    check_cases(write_and_read_ctrl, reference, np.int64, [(0,), (1,), (2,), (3,)])
    fault(write_and_read_ctrl, (4,), "param-range", "from 0 to 3", np.int64)
    refusal("pass", r"CTRL\[53:53\]", None, "set_ctrl_spr(1, start_bit=53, end_bit=53)", x="int8")


@pytest.mark.parametrize(
    ("trait", "target", "message", "kind"),
    [
        ("CastTrait(RegLayout.ZERO)", "uint8", "uint8 is not supported", "param-range"),
        ("CastTrait(RegLayout.TWO)", "float16", "takes ZERO or ONE", "param-range"),
        ("CastTrait()", "float16", "layout", "param-range"),
        ("CastTrait(round_mode=RoundMode.CAST_ODD)", "int32", "CAST_ODD", "param-range"),
        ("CastTrait(mrg_mode=MaskMergeMode.MERGING)", "int32", "MERGING", "param-range"),
        ("CastTrait(SatMode.SAT)", "int32", "must be a RegLayout", None),
    ],
)
def test_refusals(interpreted, trait, target, message, kind):
    refusal(f"cast(d, x, m, trait={trait})", message, kind, x="float32", d=target)
