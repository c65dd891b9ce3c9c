"""The map schedule: a formula traced into one pass over tiles, which is generic in shape."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from math import prod
from typing import Any, NamedTuple

from .. import dtypes
from ..backends.dump import dump_if_asked
from ..backends.interface import Backend, Launch
from ..dtypes import DType, bool_, int64, uint8
from ..ir.access import GLOBAL, ONE, ZERO, Access
from ..ir.arithmetic import cast, const, minimum
from ..ir.builder import Builder, let, load, store
from ..ir.control import Junction, count
from ..ir.expr import SLOT, Expr, Input
from ..ir.statements import Program
from ..runtime.launching import Runnable
from .promotion import working_type
from .task import Recipe
from .views import View

_TILE = 1 << 14
"""Elements in a tile."""
_NARROW = 128
"""Columns in a tile, where a view's rows lie closer together than its columns."""


class _Form(NamedTuple):
    """What the code for one view depends on."""

    dtype: DType
    step: int | None
    """The last stride in elements, if it is 0 or 1."""


def prepare(recipe: Recipe, views: Sequence[View], backend: Backend) -> Callable[..., None]:
    """A function of the views' addresses, the scalars and the stream."""
    shape, forms = _at_least_2d(views[0].shape, 1), _forms(views)
    crosswise = any(_crosswise(view) for view in views)
    columns = min(shape[-1], _NARROW if crosswise else _TILE)
    rows = min(shape[-2], _TILE // columns)
    tiles = prod(shape[:-2]) * -(-shape[-2] // rows) * -(-shape[-1] // columns)
    share = -(-tiles // backend.driver.width)
    strides = [stride // view.dtype.size for view in views for stride in _at_least_2d(view.strides, 0)]
    geometry, slots = [tiles, share, rows, columns, *shape, *strides], -(-tiles // share)
    runnable, sizes = (
        _runnable(recipe, forms, len(shape), backend),
        [prod(shape) * view.dtype.size for view in views],
    )

    def run(addresses: list[int], scalars: Sequence[Any], stream: object) -> None:
        runnable(
            Launch([*geometry, *addresses, *scalars], slots, dict(zip(addresses, sizes, strict=True)), stream)
        )

    return run


def dump(recipe: Recipe, views: Sequence[View]) -> None:
    dump_if_asked(_program(recipe, _forms(views), max(2, len(views[0].shape))))


def _at_least_2d(values: tuple[int, ...], filler: int) -> tuple[int, ...]:
    return values if len(values) > 1 else (filler, *values)


def _crosswise(view: View) -> bool:
    return len(view.shape) > 1 and 0 < abs(view.strides[-2]) < abs(view.strides[-1])


def _forms(views: Sequence[View]) -> tuple[_Form, ...]:
    return tuple(_Form(view.dtype, {0: 0, view.dtype.size: 1}.get(view.strides[-1])) for view in views)


@cache
def _runnable(recipe: Recipe, forms: tuple[_Form, ...], rank: int, backend: Backend) -> Runnable:
    return Runnable(_program(recipe, forms, rank), backend)


@cache
def _program(recipe: Recipe, forms: tuple[_Form, ...], rank: int) -> Program:
    parameters: list[Input] = []

    def parameter(name: str, dtype: DType = int64) -> Input:
        parameters.append(Input(name, dtype))
        return parameters[-1]

    tiles, share, rows, columns = map(parameter, ("tiles", "share", "rows", "columns"))
    shape = [parameter("extent") for _ in range(rank)]
    all_strides = [[parameter("stride") for _ in range(rank)] for _ in forms]
    bases = [parameter("base") for _ in forms]
    working = working_type(recipe.promoted)
    part = dtypes.component(working)
    scalars = [parameter("scalar", part) for _ in range(recipe.ones.count(False) * working.size // part.size)]

    def run_tile(tile: Expr, _: Junction) -> None:
        corner = _corner(tile, shape, [*[ONE] * (rank - 2), rows, columns])
        accesses = []
        for (dtype, step), base, strides in zip(forms, bases, all_strides, strict=True):
            offset = (
                sum((index * stride for index, stride in zip(corner, strides, strict=True)), ZERO)
                * dtype.size
            )
            last = strides[-1] if step is None else const(step, int64)
            stored = uint8 if dtype is bool_ else dtype  # not every byte is a valid bool
            accesses.append(Access(GLOBAL, stored, base, let(offset, "offset"), (strides[-2], last)))
        outputs = recipe.output_parts
        tensors = [
            cast(load(each), form.dtype) for each, form in zip(accesses[:-outputs], forms, strict=False)
        ]
        results = zip(accesses[-outputs:], recipe.apply(tensors, scalars), strict=True)
        extents = minimum(rows, shape[-2] - corner[-2]), minimum(columns, shape[-1] - corner[-1])
        store(extents, *((target, cast(result, target.dtype)) for target, result in results))

    with Builder().active() as builder:
        first = let(cast(SLOT, int64) * share, "first")
        count(first, minimum(first + share, tiles), ONE, run_tile, "tile")
    return Program(recipe.name, parameters, builder.body, SLOT, independent=True)


def _corner(tile: Expr, shape: Sequence[Expr], tile_shape: Sequence[Expr]) -> list[Expr]:
    """The index of a tile's first element."""
    corner = []
    for extent, size in zip(reversed(shape), reversed(tile_shape), strict=True):
        along = let((extent + size - 1) // size, "along")
        corner.append(let(tile % along * size, "corner"))
        tile = let(tile // along, "tile")
    return corner[::-1]
