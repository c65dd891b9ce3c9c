"""Running lines of Reg code on registers full of awkward values, and comparing every register afterward."""

import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import ascgpu
from ascgpu import dtypes
from tests.support.kernels import assert_same_bits, load_module, run_cases

MASK = "mask"
ROW = 512
"""Bytes of UB for each operand."""
BATCH = 48
COUNTS = (0, 21, 50, 999)
GOVERNING = ("bits", "leading", "all")
"""The ways to make the mask `m`, each of which instructions treat differently."""
INTEGERS = [np.dtype(f"{kind}{size}").name for size in (1, 2, 4, 8) for kind in "iu"]
FLOATS = ["float16", "float32"]
NUMBERS = [*INTEGERS, *FLOATS, "bfloat16"]


class Case:
    """Lines in which `reg.` is left out, and a function that does the same to a namespace of arrays.

    Each operand is named with its dtype, or with `MASK`. `m` is always there, and is a mask for the first
    one's lanes, as `active` is for the reference. `s` is a run-time scalar. `inputs` can edit the data.
    """

    def __init__(self, code, reference, *, pair=False, ulps=0, inputs=None, made=None, **operands):
        self.code, self.reference, self.ulps, self.inputs, self.made = code, reference, ulps, inputs, made
        self.operands, self.pair = {**operands, "m": MASK}, pair
        first = next(iter(operands.values()))
        self.lane_size = 1 if first == MASK else min(dtypes.of(first).size, 4 if pair else 8)

    def __repr__(self):
        return f"{self.code} with {self.operands}"

    def is_pair(self, kind):
        return self.pair and dtypes.of(kind).size == 8

    def source(self, first_row, made):
        before, after = [], []
        for row, (name, kind) in enumerate(self.operands.items(), first_row):
            place = f"ub[{row * ROW}:]"
            if kind == MASK:
                lane = f"asc.uint{8 * self.lane_size}"
                before += {
                    "bits": [f"{name} = MaskReg()", f"load_align({name}, {place})"],
                    "leading": [f"m, _ = update_mask({lane}, count)"],
                    "all": [f"m = create_mask({lane})"],
                }[made if name == "m" else "bits"]
                after += [f"store_align({place}, {name})"]
                continue
            dtype = f"asc.{kind}{'_' * (kind == 'bool')}"
            place += f".reinterpret_cast({dtype})"
            if name == "s":
                before += [f"s = {place}.get_value(0)"]
                continue
            trait = ", reg_trait=RegTrait.RegTraitNumTwo" * self.is_pair(kind)
            before += [f"{name} = RegTensor({dtype}{trait})", f"load_align({name}, {place})"]
            after += [f"store_align({place}, {name}, MaskReg())"]
        return [*before, *self.code.splitlines(), *after]

    def view(self, rows):
        """The operands in some rows of bytes, with a mask's bits unpacked."""
        found = SimpleNamespace()
        for row, (name, kind) in zip(rows, self.operands.items(), strict=False):
            if kind == MASK:
                value = np.unpackbits(row[:32], bitorder="little") == 1
            else:
                value = row[: 512 if self.is_pair(kind) else 256].view(numpy_type(kind))
            setattr(found, name, value)
        return found


def numpy_type(name):
    return np.dtype(np.uint8) if name == "bool" else dtypes.of(name).numpy


def awkward(rng, name):
    """A row of edge values, small numbers with quarters, and random bits."""
    dtype = numpy_type(name)
    count = ROW // dtype.itemsize
    noise = rng.integers(0, 256, ROW, np.uint8).view(dtype)
    if name == "bool":
        return noise & 1
    if dtypes.of(name).kind == "code":
        return rng.permutation(256).astype(np.uint8).repeat(2)[rng.permutation(ROW)].view(dtype)
    if dtype.kind in "iu":
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        edges = np.array([low, low + 1, 0, 1, high - 1, high], dtype)
        small = rng.integers(-9, 70, count).astype(dtype)
    else:
        edges = np.array([0.0, -0.0, np.inf, -np.inf, np.nan, 1, -1, 3e-6, -3e-39, 65504, -95, 300]).astype(
            dtype
        )
        small = (rng.integers(-50, 50, count) / 4).astype(dtype)
    choices = np.stack([noise, rng.choice(edges, count), small, small[::-1]])
    return choices[rng.integers(0, 4, count), np.arange(count)]


def _body(lines, prologue):
    text = "\n".join(
        [
            "from ascgpu.asc import CMPMODE, RoundMode",
            "from ascgpu.asc.reg import *",
            "@vf\ndef function(ub, count):",
            *(f"    {line}" for line in lines),
            "@asc.jit\ndef body(ub, gm, count):",
            *(f"    {line}" for line in prologue.splitlines()),
            "    function(ub, count)",
        ]
    )
    with tempfile.TemporaryDirectory() as directory:
        return load_module(Path(directory), text).body


def check(cases, prologue=""):
    """`prologue` runs before the vector function."""
    cases = list(cases)
    assert cases
    for first in range(0, len(cases), BATCH):
        _check_batch(cases[first : first + BATCH], prologue)


def _check_batch(cases, prologue):
    starts = np.cumsum([0, *(len(case.operands) for case in cases)])
    made = [case.made or GOVERNING[index % 3] for index, case in enumerate(cases)]
    lines = [
        line for case, row, how in zip(cases, starts, made, strict=False) for line in case.source(row, how)
    ]

    def prepare(ub, gm, count):
        rng, rows = np.random.default_rng(count), ub.reshape(-1, ROW)
        for case, start in zip(cases, starts, strict=False):
            for row, kind in enumerate(case.operands.values(), start):
                if kind != MASK:
                    rows[row] = awkward(rng, kind).view(np.uint8)
            if case.inputs:
                case.inputs(case.view(rows[start:]), rng)

    with np.errstate(all="ignore"):
        counts = [(count,) for count in COUNTS]
        before, after = run_cases(
            _body(lines, prologue), np.uint8, counts, prepare, nbytes=int(starts[-1]) * ROW
        )
        for count, old, new in zip(COUNTS, before[0], after[0], strict=True):
            for case, start, how in zip(cases, starts, made, strict=False):
                expected, actual = (case.view(each.reshape(-1, ROW)[start:]) for each in (old, new))
                _compare(case, expected, actual, how, count)


def _compare(case, expected, actual, made, count):
    if made != "bits":
        expected.m[:] = False
        expected.m[:: case.lane_size][: count if made == "leading" else None] = True
    expected.active, expected.count = expected.m[:: case.lane_size].copy(), count
    if "s" in case.operands:
        expected.s = expected.s[0]
    case.reference(expected)
    for name in case.operands.keys() - {"s"}:
        wanted, got = getattr(expected, name), getattr(actual, name)
        if case.ulps and name == "d":
            gap = np.abs(wanted.astype(np.float64) - got)
            got = np.where((gap <= case.ulps * np.spacing(np.abs(wanted))) & (wanted != 0), wanted, got)
        assert_same_bits(got, wanted, f"`{name}` after {case}, mask: {made}, count: {count}")


def lanewise(code, function, *, merging=False, **options):
    """A case that sets the active lanes of `d` to a function of the operands."""

    def reference(r):
        rest = r.d if merging else np.zeros_like(r.d)
        r.d[:] = np.where(r.active, np.asarray(function(r)).astype(r.d.dtype), rest)

    return Case(code, reference, **options)


def refusal(code, message, kind="param-range", prologue="", **operands):
    """The lines must fault; with no `kind`, they must not compile."""
    with pytest.raises(ascgpu.KernelError if kind else ascgpu.CompileError, match=message) as caught:
        check([Case(code, None, **operands)], prologue)
    assert kind is None or caught.value.kind == kind
