"""Spreading out and packing the bits of uint64s."""

from __future__ import annotations

from .basic import Array


def _runs(length: int, period: int) -> int:
    """Runs of ones, the first at bit 0."""
    return sum(((1 << length) - 1) << start for start in range(0, 64, period))


def _lengths(step: int) -> list[int]:
    return [1 << power for power in range((64 // step).bit_length())]


def every_nth_bit(x: Array, step: int) -> Array:
    """Bits 0, step, 2 * step and so on, side by side. The step is a power of two."""
    if step == 1:
        return x
    x = x & _runs(1, step)
    for length in _lengths(step)[1:]:
        x = (x | x >> length // 2 * (step - 1)) & _runs(length, length * step)
    return x


def repeat_bits(x: Array, times: int) -> Array:
    """Each of the low bits, so many times over."""
    *shorter, longest = _lengths(times)
    x = x & _runs(longest, 64)
    for length in reversed(shorter):
        x = (x | x << length * (times - 1)) & _runs(length, length * times)
    return x * ((1 << times) - 1)
