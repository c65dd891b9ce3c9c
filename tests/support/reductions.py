"""The documented orders of summation, in plain NumPy."""

import numpy as np

import ascgpu
from ascgpu.chips import CHIPS
from tests.support.elementwise import places


def arch():
    return next(chip.arch for chip in CHIPS if chip.name == ascgpu.settings().chip)


def tree_sum(values, add=np.add):
    """Neighbours first, each sum rounded to the values' type."""
    values = np.append(values, np.zeros(max(2 - len(values), 0), values.dtype))
    while len(values) > 1:
        values = np.append(values, np.zeros(len(values) % 2, values.dtype))
        values = add(values[::2], values[1::2])
    return values[0]


def saturating_add(left, right):
    """Only dav-2002 starts in the mode that saturates."""
    if left.dtype != np.float16 or arch() != 2002:
        return left + right
    return np.nan_to_num(left + right)


def chip_sum(values):
    return tree_sum(values, saturating_add)


def first_extreme(values, active, sign):
    """The place of the first NaN, or else of the first highest (`sign` 1) or lowest active value."""
    at = np.flatnonzero(active)
    return at[(np.argmax if sign > 0 else np.argmin)(values[at])]


COUNT, BITS, COUNTER = range(3)
"""The ways to give a mask."""


def repeats_of(ub, start, way, low, high, repeats, block_stride, repeat_stride):
    """For each repeat: where its elements are, their values with 0 for an idle one, and which are active."""
    per_block = 32 // ub.itemsize
    element = np.arange(8 * per_block)
    if way == COUNTER:
        masks = [element < left for left in range(low, 0, -len(element))]
    else:
        word = (1 << low) - 1 if way == COUNT else high << 64 | low
        masks = [np.array([word >> int(each) & 1 for each in element], bool)] * (repeats if word else 0)
    for repeat, active in enumerate(masks):
        at = places(repeat, element, block_stride, repeat_stride, per_block)
        yield at, np.where(active, ub[start + at * active], ub.dtype.type(0)), active


def draw_mask(pick, dtype, way):
    per_repeat = 256 // np.dtype(dtype).itemsize
    if way == BITS:
        sparse = [sum(pick(0, 1) * pick(0, 255) << 8 * byte for byte in range(8)) for _ in range(2)]
        return sparse[0], sparse[1] * (per_repeat > 64)
    most = per_repeat * (5 if way == COUNTER else 1)
    return (most if pick(0, 2) == 0 else pick(0, most)), 0
