"""Strided views of a driver's memory: what operators work on, whichever interface they are called by."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from .. import dtypes
from ..dtypes import DType


class View(NamedTuple):
    address: int
    """The real address of the first element."""
    dtype: DType
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    """In bytes."""

    @property
    def span(self) -> tuple[int, int]:
        """The lowest address, and the one past the highest."""
        if 0 in self.shape:
            return self.address, self.address
        steps = [(extent - 1) * stride for extent, stride in zip(self.shape, self.strides, strict=True)]
        low = self.address + sum(step for step in steps if step < 0)
        return low, low + sum(map(abs, steps)) + self.dtype.size

    def broadcast_to(self, shape: tuple[int, ...]) -> View:
        strides = [stride * (extent > 1) for extent, stride in zip(self.shape, self.strides, strict=True)]
        return View(self.address, self.dtype, shape, (0,) * (len(shape) - len(strides)) + tuple(strides))

    def parts(self) -> list[View]:
        """The real and imaginary parts of a complex view; any other view itself."""
        part = dtypes.component(self.dtype)
        return [
            self._replace(address=self.address + at, dtype=part)
            for at in range(0, self.dtype.size, part.size)
        ]

    def may_repeat_elements(self) -> bool:
        """Whether two indices might name one place. Only a view that interleaves its axes is misjudged."""
        reach = self.dtype.size
        for stride, extent in sorted(
            (abs(stride), extent) for extent, stride in zip(self.shape, self.strides, strict=True)
        ):
            if extent > 1 and stride < reach:
                return 0 not in self.shape
            reach += stride * (extent - 1)
        return False


def dense_strides(shape: Sequence[int], size: int) -> tuple[int, ...]:
    return tuple(size * prod(shape[axis + 1 :]) for axis in range(len(shape)))


def collapse(views: Sequence[View]) -> list[View]:
    """Views of one shape with as few axes as pair their elements alike, in the last one's memory order."""
    shape = views[0].shape
    order = sorted(
        (axis for axis in range(len(shape)) if shape[axis] > 1),
        key=lambda axis: -abs(views[-1].strides[axis]),
    )
    extents: list[int] = []
    strides: list[list[int]] = []
    for axis in order:
        inner = [view.strides[axis] for view in views]
        if strides and strides[-1] == [stride * shape[axis] for stride in inner]:
            extents[-1] *= shape[axis]
            strides[-1] = inner
        else:
            extents.append(shape[axis])
            strides.append(inner)
    if not extents:
        return [View(view.address, view.dtype, (1,), (view.dtype.size,)) for view in views]
    return [
        View(view.address, view.dtype, tuple(extents), each)
        for view, each in zip(views, zip(*strides, strict=True), strict=True)
    ]
