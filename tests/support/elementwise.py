"""Running an element-wise instruction in each of its forms, against a function of NumPy arrays."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ascgpu import asc, dtypes
from tests.support.kernels import assert_same_bits, draw, run_cases
from tests.support.rounding import awkward

PART = 2560
"""Bytes of the image that each operand has."""
SCALAR = 3 * PART


class Row(NamedTuple):
    shape: str
    """What follows `dst` in a call: `t` for a tensor, `s` for a scalar, `m` for a mode."""
    reference: Callable
    """Takes the same, but after the destination's old elements."""
    source: asc.DataType
    target: asc.DataType
    mode: object = None
    repeats: bool = False
    ulps: int = 0


def places(repeat, active, block_stride, repeat_stride, per_block):
    """Where one element of a repeat lies, or each of several."""
    active = np.array(active, int)
    return (repeat * repeat_stride + active // per_block * block_stride) * per_block + active % per_block


def active_elements(way, low, high, per_repeat):
    """Way 1 has a length in `low`, and way 2 a bit mask."""
    return range(low) if way == 1 else [bit for bit in range(per_repeat) if (high << 64 | low) >> bit & 1]


def walk(way, low, high, repeats, per_repeat, counter_way):
    """The active elements of each repeat. In way 0 and in `counter_way`, `low` counts them all."""
    if way in (0, counter_way):
        return [range(min(per_repeat, low - first)) for first in range(0, low, per_repeat)]
    return [active_elements(way, low, high, per_repeat)] * repeats


def random_mask(pick, way, per_repeat):
    bits = sum(pick(0, 1) << bit for bit in range(per_repeat))
    return (pick(1, per_repeat), 0) if way == 1 else (bits % 2**64, bits >> 64)


def part(ub, index, dtype):
    return ub[index * PART : (index + 1) * PART].view(dtype.numpy)


def fill_parts(ub, types, seed):
    for index, dtype in enumerate(types):
        elements, rng = part(ub, index, dtype), np.random.default_rng([seed, index])
        if dtype.kind != "code":
            elements[:] = rng.choice(awkward(dtype, 60, seed + index), len(elements))


def _kernel(instruction, rows):
    layouts = tuple((row.shape, row.source, row.target, row.mode, row.repeats) for row in rows)

    @asc.jit
    def call(layout, ub, way, low, high, repeats, strides):
        shape, source, target, mode, has_repeats = layout
        arguments, tensors = (ub.reinterpret_cast(target),), ()
        for letter in tuple(shape):
            if letter == "t":
                tensors += (ub[(len(tensors) + 1) * PART :].reinterpret_cast(source),)
                arguments += (tensors[-1],)
            elif letter == "s":
                arguments += (ub[SCALAR:].reinterpret_cast(source).get_value(0),)
            else:
                arguments += (mode,)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        if len(tensors) == 2:
            params = asc.BinaryRepeatParams(*strides)
        else:
            params = asc.UnaryRepeatParams(strides[0], strides[1], strides[3], strides[4])
        if not has_repeats or way == 0:
            instruction(*arguments, count=low)
        elif way == 1:
            instruction(*arguments, mask=low, repeat_times=repeats, repeat_params=params)
        else:
            instruction(*arguments, mask=[low, high], repeat_times=repeats, repeat_params=params)

    @asc.jit
    def body(ub, gm, which, way, low, high, repeats, *strides):
        for index in asc.static_range(len(layouts)):
            if which == index:
                call(layouts[index], ub, way, low, high, repeats, strides)

    return body


def _cases(rows):
    for which, row in enumerate(rows):
        per_repeat = 256 // max(row.source.size, row.target.size)
        yield which, 0, 9 * per_repeat + 3, *[0] * 8

        def case(pick, which=which, per_repeat=per_repeat):
            way, strides = pick(1, 2), (pick(1, 3), pick(0, 3), pick(0, 3), *(pick(0, 14) for _ in range(3)))
            return which, way, *random_mask(pick, way, per_repeat), pick(1, 4), *strides

        yield from draw(case, 6 * row.repeats, which)


def _apply(row, ub, way, low, high, repeats, *strides):
    types = row.target, row.source, row.source
    dst, *sources = (part(ub, index, dtype) for index, dtype in enumerate(types))
    active = active_elements(way, low, high, 256 // max(row.source.size, row.target.size))
    for repeat in range(repeats if way else 1):
        at = [
            places(repeat, active, strides[side], strides[3 + side], 32 // dtype.size) if way else slice(low)
            for side, dtype in enumerate(types)
        ]
        tensors = (elements[place] for elements, place in zip(sources, at[1:], strict=True))
        others = {"s": ub[SCALAR:].view(row.source.numpy)[:1], "m": row.mode}
        arguments = [next(tensors) if letter == "t" else others[letter] for letter in row.shape]
        dst[at[0]] = row.reference(dst[at[0]], *arguments)


def check_rows(instruction, rows):
    """Every byte must be what the row's reference leaves, or within its `ulps` of that."""

    def prepare(ub, gm, which, *case):
        row = rows[which]
        fill_parts(ub, (row.target, row.source, row.source), which + case[1] % 97)
        if "s" in row.shape:
            ub[SCALAR:].view(row.source.numpy)[0] = 3.3

    cases = list(_cases(rows))
    (expected, _), (actual, _) = run_cases(_kernel(instruction, rows), np.uint8, cases, prepare)
    for wanted, got, (which, *case) in zip(expected, actual, cases, strict=True):
        row, word = rows[which], dtypes.unsigned(rows[which].target.size).numpy
        with np.errstate(all="ignore"):
            _apply(row, wanted, *case)
        if row.ulps:
            close = np.abs(got.view(word).astype(np.int64) - wanted.view(word)) <= row.ulps
            got.view(word)[close] = wanted.view(word)[close]
        kind = row.target.numpy
        assert_same_bits(
            got.view(kind), wanted.view(kind), f"{row.source} to {row.target}, {row.mode}: {case}"
        )
