"""Moves between lanes, mask logic, reductions, histograms and squeezing."""

import numpy as np
import pytest

from ascgpu import asc
from ascgpu.asc import reg
from tests.asc.reg.harness import FLOATS, INTEGERS, MASK, Case, check, lanewise, refusal
from tests.support.backends import wide
from tests.support.kernels import check_cases, fault

CODES = ["bool", "float8_e5m2", "hifloat8"]


def assign(**functions):
    """A reference that works out every named operand before it changes any."""

    def reference(r):
        for name, value in [(name, np.array(function(r))) for name, function in functions.items()]:
            getattr(r, name)[:] = value

    return reference


def padded(values, like, part=0):
    result = np.zeros_like(like)
    result[part * len(values) :][: len(values)] = values
    return result


def woven(x, y, group=1):
    return np.stack([x.reshape(-1, group), y.reshape(-1, group)], 1).reshape(2, -1)


def unwoven(x, y, group=1):
    return np.concatenate([x, y]).reshape(-1, 2, group).swapaxes(0, 1).reshape(2, -1)


def moves():
    for dtype in (*CODES, "bfloat16", "float32", "int64"):
        both = {"d": dtype, "x": dtype, "pair": True}
        yield lanewise("duplicate(d, x, m)", lambda r: r.x[0], **both)
        yield lanewise(
            "duplicate(d, x, m, mode=MaskMergeMode.MERGING)", lambda r: r.x[0], merging=True, **both
        )
        yield lanewise("move(d, x, m)", lambda r: r.x, merging=True, **both)
        yield lanewise("select(d, x, d, m)", lambda r: r.x, merging=True, **both)
        for name, weave in (("interleave", woven), ("de_interleave", unwoven)):
            results = assign(d=lambda r, f=weave: f(r.x, r.y)[0], x=lambda r, f=weave: f(r.x, r.y)[1])
            yield Case(f"{name}(d, x, x, y)", results, y=dtype, **both)
    for dtype in ("int8", "float16", "uint32"):
        index = f"uint{np.dtype(dtype).itemsize * 8}"
        yield Case("gather(x, x, i)", assign(x=lambda r: r.x[r.i.astype(int) % len(r.x)]), x=dtype, i=index)
    for dtype in ("int8", "int16", "int32", "int64", *FLOATS):
        upward = assign(d=lambda r: np.arange(len(r.d)).astype(r.d.dtype) + r.s)
        downward = assign(d=lambda r: np.arange(len(r.d))[::-1].astype(r.d.dtype) + r.s)
        yield Case("arange(d, s)", upward, d=dtype, s=dtype)
        yield Case("arange(d, s, order=IndexOrder.DECREASE_ORDER)", downward, d=dtype, s=dtype, pair=True)
    for narrow, wider in zip(INTEGERS, INTEGERS[2:], strict=False):
        for part, pair in [(0, False), (1, False)] + [(0, True)] * ("64" in wider):
            option = f"part=HighLowPart.{('LOWEST', 'HIGHEST')[part]}"
            packed = assign(d=lambda r, part=part: padded(r.x, r.d, part))
            unpacked = assign(d=lambda r, part=part: r.x[part * len(r.d) :][: len(r.d)])
            yield Case(f"pack(d, x, {option})", packed, d="u" + narrow.lstrip("u"), x=wider, pair=pair)
            yield Case(
                f"{'un_pack' if pair else 'unpack'}(d, x, {option})", unpacked, d=wider, x=narrow, pair=pair
            )
    in_place = assign(x=lambda r: padded(r.x, r.x.view(np.uint16), 1).view(np.int32))
    yield Case("pack(x.reinterpret_cast(asc.uint16), x, part=HighLowPart.HIGHEST)", in_place, x="int32")
    code = "shift_rights(d.reinterpret_cast(asc.uint32), x.reinterpret_cast(asc.uint32), 23, m)"
    yield lanewise(code, lambda r: r.x.view(np.uint32) >> 23, d="int32", x="float32")


def masks():
    for code, function in {
        "bitwise_and(c, a, b, m)": lambda r: r.a & r.b & r.m,
        "bitwise_or(c, a, b, m)": lambda r: (r.a | r.b) & r.m,
        "bitwise_not(c, a, m)": lambda r: ~r.a & r.m,
        "bitwise_xor(c, a, c, m)": lambda r: (r.a ^ r.c) & r.m,
        "select(c, a, b, m)": lambda r: np.where(r.m, r.a, r.b),
        "pack(c, a)": lambda r: padded(r.a[::2], r.c),
        "pack(c, c, part=HighLowPart.HIGHEST)": lambda r: padded(r.c[::2], r.c, 1),
        "unpack(c, a)": lambda r: woven(r.a, np.zeros_like(r.a))[0],
        "unpack(c, c, part=HighLowPart.HIGHEST)": lambda r: woven(r.c, np.zeros_like(r.c))[1],
    }.items():
        yield Case(code, assign(c=function), a=MASK, b=MASK, c=MASK)
    for size in (1, 2, 4):
        for name, weave in (("interleave", woven), ("de_interleave", unwoven)):
            first, second = (lambda r, f=weave, size=size, k=k: f(r.a, r.b, size)[k] for k in range(2))
            yield Case(f"{name}(asc.int{8 * size}, a, b, a, b)", assign(a=first, b=second), a=MASK, b=MASK)


def tree(terms):
    return terms[0] if len(terms) == 1 else tree(terms[::2] + terms[1::2])


def total(r):
    return padded([tree(np.where(r.active, r.x, 0).astype(r.d.dtype))], r.d)


def extreme(r, sign):
    """The best active value, then its first place. NaN is best of all, and zeros have an order."""
    limits = (
        (-np.inf, np.inf) if r.x.dtype.kind == "f" else (np.iinfo(r.x.dtype).min, np.iinfo(r.x.dtype).max)
    )
    values, result = r.x.tolist(), padded([limits[sign < 0]], r.d)

    def merit(lane):
        value = values[lane]
        return (1,) if value != value else (0, sign * value, sign * np.copysign(1, float(value)))

    if r.active.any():
        best = max(np.flatnonzero(r.active), key=merit)
        result[0], result.view(f"u{result.itemsize}")[1] = r.x[best], best
    return result


def reductions():
    def mostly_finite(r, rng):
        if r.x.dtype.kind == "f":
            r.x[:] = np.where(np.abs(r.x) < 100, r.x, rng.standard_normal(len(r.x)))
            r.x[[30, 33]] = rng.choice([np.nan, 99.0])

    def zeros(r, rng):
        r.x[:] = rng.choice([0.0, -0.0], len(r.x))

    for dtype, pair in [*((each, False) for each in (*INTEGERS[2:], *FLOATS)), ("int64", True)]:
        options = {"x": dtype, "pair": pair, "inputs": mostly_finite}
        yield Case("reduce(d, x, m)", assign(d=total), **options, d=dtype.replace("int16", "int32"))
        for how, sign in (("MAX", 1), ("MIN", -1)):
            code, reference = (
                f"reduce(d, x, m, type=ReduceType.{how})",
                assign(d=lambda r, s=sign: extreme(r, s)),
            )
            for made in ("bits", "leading"):
                yield Case(code, reference, **options, d=dtype, made=made)
            if dtype in FLOATS:
                yield Case(code, reference, x=dtype, d=dtype, inputs=zeros)
    for dtype in FLOATS:
        sums = assign(x=lambda r: padded(np.add(*np.where(r.active, r.x, 0).reshape(-1, 2).T), r.x))
        yield Case("pair_reduce_elem(x, x, m)", sums, x=dtype)


def counting():
    for dtype in (*INTEGERS[:6], *FLOATS):
        for made in ("bits", "leading"):
            yield Case("squeeze(x, x, m)", assign(x=lambda r: padded(r.x[r.active], r.x)), x=dtype, made=made)
    for dtype in INTEGERS[:6]:
        yield Case("unsqueeze(d, m)", assign(d=lambda r: np.cumsum(r.active) - r.active), d=dtype)
    for half in range(2):
        for kind, function in (("FREQUENCY", np.asarray), ("ACCUMULATE", np.cumsum)):

            def counts(r, half=half, function=function):
                return r.d + function(np.bincount(r.x[r.active], minlength=256))[128 * half :][:128]

            code = f"histograms(d, x, m, mode=HistogramsBinType.BIN{half}, type=HistogramsType.{kind})"
            yield Case(code, assign(d=counts), x="uint8", d="uint16")


TABLES = [moves, masks, reductions, counting]


@wide
@pytest.mark.parametrize("table", TABLES)
def test_table(backend, table):
    check(table())


def test_some_of_each_table_compiled(compiled_backend):
    check(case for table in TABLES for case in list(table())[::-1][::12])


@asc.reg.vf
def keep_above(dst, src, count, least):
    value, keep, tail = reg.RegTensor(src.dtype), reg.MaskReg(), reg.UnalignRegForStore()
    lanes = 256 // src.dtype.sizeof()
    for _ in range(asc.ceildiv(count, lanes)):
        mask, count = reg.update_mask(src.dtype, count)
        src = reg.load_align(value, src, lanes)
        reg.compares(keep, value, least, mask, mode=asc.CMPMODE.GT)
        reg.squeeze(value, value, keep, store=reg.GatherMaskMode.STORE_REG)
        reg.store_unalign(dst, value, tail)
    reg.store_unalign_post(dst, tail)


@asc.jit
def compact(ub, gm, count, least):
    keep_above(ub[1503:], ub, 40, 0)
    reg.clear_spr(reg.SpecialPurposeReg.AR)
    keep_above(ub[1001:], ub, count, least)
    gm.set_value(0, reg.get_spr(reg.SpecialPurposeReg.AR))


def test_squeezed_lanes_are_stored_end_to_end(backend):
    def reference(ub, gm, count, least):
        for first, kept in ((1503, ub[:40][ub[:40] > 0]), (1001, ub[:count][ub[:count] > least])):
            ub[first : first + len(kept)] = kept
        gm[0] = kept.nbytes

    check_cases(compact, reference, np.float32, [(0, 0), (300, -999), (300, 999), (300, 150), (77, 0)])


@asc.reg.vf
def squeeze_and_store(ub, gm, squeezes, stores):
    value, tail = reg.RegTensor(ub.dtype), reg.UnalignRegForStore()
    reg.arange(value, 0)
    for turn in range(max(squeezes, stores)):
        if turn < squeezes:
            reg.squeeze(
                value,
                value,
                reg.create_mask(ub.dtype, reg.MaskPattern.VL3),
                store=reg.GatherMaskMode.STORE_REG,
            )
        if turn < stores:
            reg.store_unalign(ub[10 * turn :], value, tail, post_mode=reg.PostLiteral.POST_MODE_NORMAL)
            reg.store_unalign_post(ub[10 * turn + 3 :], tail)


def test_squeezes_and_their_stores_alternate(interpreted):
    def reference(ub, gm, *_):
        ub[:3] = ub[10:13] = 0, 1, 2

    check_cases(squeeze_and_store, reference, np.float32, [(2, 2)])
    fault(squeeze_and_store, (2, 0), "unaligned-state", "has had no store_unalign")
    fault(squeeze_and_store, (1, 2), "unaligned-state", "must come before")


@pytest.mark.parametrize(
    ("code", "dtype", "message", "kind"),
    [
        ("interleave(x, x, x, x)", "int8", "different registers", "operand-overlap"),
        ("de_interleave(x, RegTensor(asc.int64), x, x)", "int64", "RegTraitNumTwo", "param-range"),
        ("interleave(asc.int64, m, m, m, m)", "int8", "up to 32 bits", None),
        ("pack(x, RegTensor(asc.int16))", "int8", "does not go with", "param-range"),
        ("unpack(x, RegTensor(asc.int8))", "uint16", "does not go with", "param-range"),
        ("gather(x, x, x)", "int16", "must be uint16", None),
        ("move(x, x, m, mode=MaskMergeMode.ZEROING)", "int8", "takes MERGING", "param-range"),
        ("duplicate(x, x, m, pos=HighLowPart.HIGHEST)", "int8", "takes LOWEST", "param-range"),
        ("reduce(x, x, m)", "int16", "must be int32", None),
        ("arange(x, 0)", "uint8", "not supported", "param-range"),
        ("get_spr(SpecialPurposeReg.AR)", "int8", "cannot be used inside", None),
    ],
)
def test_refusals(interpreted, code, dtype, message, kind):
    refusal(code, message, kind, x=dtype)
