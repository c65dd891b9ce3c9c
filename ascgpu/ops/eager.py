"""The `numpy` backend runs a formula as it stands, on pieces small enough to stay in cache."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..drivers.host import bytes_at
from .task import Recipe
from .views import View

_PIECE = 1 << 15


def run(
    recipe: Recipe, views: Sequence[View], addresses: list[int], scalars: Sequence[Any], stream: object
) -> None:
    arrays = [_array(view._replace(address=address)) for view, address in zip(views, addresses, strict=True)]
    sources, targets = arrays[: -recipe.output_parts], arrays[-recipe.output_parts :]
    with np.errstate(all="ignore"):
        for piece in _pieces(views[0].shape):
            results = recipe.apply([source[piece] for source in sources], scalars)
            if len(results) > 1:
                results = [result.copy() for result in results]  # one may be a view of another's target
            for target, result in zip(targets, results, strict=True):
                target[piece] = result


def _array(view: View) -> NDArray[Any]:
    low, high = view.span
    return np.ndarray(
        view.shape, view.dtype.numpy, bytes_at(low, high - low), view.address - low, view.strides
    )


def _pieces(shape: tuple[int, ...]) -> Iterator[tuple[int | slice, ...]]:
    axis = next(axis for axis in range(len(shape)) if prod(shape[axis + 1 :]) <= _PIECE)
    step = _PIECE // prod(shape[axis + 1 :])
    for *outer, first in product(*map(range, shape[:axis]), range(0, shape[axis], step)):
        yield *outer, slice(first, first + step)
