"""What the operator suite and the benchmarks know of each operator. The cases are in `tests/ops/cases`."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path

import ml_dtypes
import numpy as np

from ascgpu import dtypes

_SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.0, 1e-4, 20.0, -20.0, 100.0, -100.0, np.inf, -np.inf, np.nan]


@dataclass(frozen=True)
class T:
    """A tensor argument: random, and of the type under test unless it has its own."""

    shape: tuple[int, ...] | None = None
    """None in an element-wise case, whose shapes the suite chooses."""
    low: float = -4
    high: float = 4
    """Integers can reach both ends."""
    dtype: object = None
    values: object = None
    """These instead, where the type under test can hold them. A sample that it cannot hold is passed over."""
    special: Sequence[float] = ()
    """Values to sprinkle in, such as NaN, where the type can hold them."""


class Call:
    """Arguments for the `ops` function. `only` limits the types under test."""

    def __init__(self, *args, only=None, **kwargs):
        self.args, self.kwargs, self.only = args, kwargs, only

    def __repr__(self):
        return f"Call{self.args}{self.kwargs or ''}"

    def map(self, change):
        """The same call with each argument changed, and each member of a list of tensors."""

        def each(value):
            is_list = isinstance(value, list) and any(isinstance(it, T | np.ndarray) for it in value)
            return [change(it) for it in value] if is_list else change(value)

        return Call(*map(each, self.args), only=self.only, **{k: each(v) for k, v in self.kwargs.items()})

    def realised(self, dtype, seed=0):
        rng = np.random.default_rng(seed)
        return self.map(
            lambda each: _array(each, dtype, rng) if isinstance(each, T) else dtype if each is DTYPE else each
        )

    def to(self, function, **more):
        return function(*self.args, **self.kwargs, **more)


DTYPE = object()
"""As an argument, the type under test."""


class Unrepresentable(Exception):
    pass


@dataclass(frozen=True)
class Case:
    reference: Callable
    """Plain NumPy or SciPy, with the parameters of the `ops` function. It gives all of the entry's outputs,
    those written in place too. Float tensors reach it as float64, complex ones as complex128."""
    samples: Sequence[Call]
    """The first is run in every type, and through aclnn. The others are run in float32, one 16-bit float
    and one integer type, as far as the operator has them, or in the types that they name."""
    rejects: Sequence[tuple[Call, str]] = ()
    """Calls that must fail with 161002, in float32 or the first type, and part of the message."""
    result_types: Callable | None = None
    """From the type under test to each result's. Otherwise a float result has that type, or float32 if
    that is no float, and any other result has the reference's."""
    exact: bool = False
    """Whether floats must equal the reference once it is rounded."""
    large: Call | None = None
    """A call of about 2**24 elements for the benchmarks."""
    baseline: Callable | None = None
    """The way to write it for speed in NumPy, if the reference is not."""


def elementwise(reference, *calls, special=True, **options):
    """A case whose tensors are written as `T()`, with a range if need be, and get their shapes here.

    With `special`, infinities, NaN, zeros and the type's extremes meet each other in every pairing.
    """
    first = calls[0]
    samples = [_flat(call, special) for call in calls]
    samples += [_shaped(first, shapes, only=("first",)) for shapes in ([()], [(0, 3)])]
    return Case(
        reference, [*samples, *options.pop("more", ())], large=_shaped(first, [(4096, 4096)]), **options
    )


def _shaped(call, shapes, only=None):
    shapes = itertools.cycle(shapes)
    shaped = call.map(
        lambda each: replace(each, shape=next(shapes)) if isinstance(each, T) and each.shape is None else each
    )
    shaped.only = only or call.only
    return shaped


def _flat(call, special):
    turns = itertools.count()

    def marked(each):
        free = isinstance(each, T) and each.shape is None and each.dtype is None
        return (
            replace(each, special=_Pairings(next(turns))) if free and special and not each.special else each
        )

    return _shaped(call.map(marked), [(23, 43)])


@dataclass(frozen=True)
class _Pairings:
    turn: int

    def of(self, dtype):
        if dtype.kind == "float":
            info = ml_dtypes.finfo(dtype.numpy)
            values = [*_SPECIAL, float(info.smallest_subnormal), float(info.max), -float(info.max)]
        else:
            values = [0, 1, 2, *dtype.limits, *[-1] * (dtype.kind == "int")] if dtype.is_integer else []
        values = np.array(values, dtype.numpy)
        grid = np.meshgrid(values, values)[self.turn % 2].ravel()
        return np.roll(grid, self.turn // 2 * 7)


def _array(spec, dtype, rng):
    dtype = dtypes.of(spec.dtype or dtype)
    if spec.values is not None:
        wanted = np.array(spec.values)
        with np.errstate(all="ignore"):
            array = wanted.astype(dtype.numpy)
        if dtype.kind not in ("float", "complex") and (array != wanted).any():
            raise Unrepresentable
        return array
    if dtype.kind == "bool":
        array = rng.random(spec.shape) < 0.5
    elif dtype.is_integer:
        low = max(int(np.ceil(spec.low)), dtype.limits[0])
        array = rng.integers(
            low, max(low, min(int(spec.high), dtype.limits[1])), spec.shape, dtype.numpy, endpoint=True
        )
    else:
        parts = [rng.uniform(spec.low, spec.high, spec.shape) for _ in range(1 + (dtype.kind == "complex"))]
        array = parts[0] + 1j * parts[1] if dtype.kind == "complex" else parts[0]
    array = np.asarray(array).astype(dtype.numpy)
    if isinstance(spec.special, _Pairings):
        values = spec.special.of(dtype)
        array.flat[: len(values)] = values
    elif spec.special and dtype.kind == "float":
        array.flat[rng.choice(array.size, len(spec.special), replace=False)] = spec.special
    return array


@cache
def cases():
    """By the operator's aclnn name, without `aclnn`. An in-place twin needs none."""
    files = sorted((Path(__file__).parents[1] / "ops" / "cases").glob("*.py"))
    return {
        name: case
        for file in files
        for name, case in import_module(f"tests.ops.cases.{file.stem}").CASES.items()
    }
