"""Buffers, and the jobs that fill them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import NamedTuple

from ...backends.interface import Backend
from ...drivers.libraries import Call, Layout, Library, library_of
from ...dtypes import DType
from ...ir.expr import Expr, substitute, walk
from ...ir.sweep import Element, Fold, Shape, Write, is_fold
from .strides import dense_strides, narrowed, restrided
from .tensor import Joined, Lanes, Paired, Reshaped, Tensor


class Domain(NamedTuple):
    """A grid and its folded axes, written so that leading axes of extent 1 make no difference."""

    shape: Shape
    folded: tuple[int, ...]
    """Counted from the end."""

    @property
    def narrow(self) -> Shape:
        return tuple([1 if axis in self.folded else self.shape[axis] for axis in range(-len(self.shape), 0)])


def trimmed(shape: Shape) -> Shape:
    return shape[next((axis for axis, extent in enumerate(shape) if extent != 1), len(shape)) :]


def domain_of(shape: Shape, axes: Sequence[int]) -> Domain:
    return Domain(trimmed(shape), tuple(axis - len(shape) for axis in sorted(axes) if shape[axis] != 1))


class Writing(NamedTuple):
    domain: Domain
    writes: list[Write]


class Calling(NamedTuple):
    call: Call
    operands: Sequence[Element]
    """The first is written, unless it is a check's."""


Job = Writing | Calling


@dataclass(eq=False)
class Buffer:
    """An argument's memory, or scratch memory that is filled when something first needs it."""

    nbytes: int = 0
    jobs: list[Job] = field(default_factory=list)
    slot: int | None = None
    """Which of the call's addresses it lies at."""
    start: int = 0


@dataclass
class Trace:
    backend: Backend
    checks: list[Calling] = field(default_factory=list)
    """These run first, so that a failure leaves the outputs untouched."""

    @property
    def library(self) -> Library:
        return library_of(self.backend.driver)

    @property
    def lanes(self) -> int:
        return self.library.lanes if self.backend.parallel else 1


TRACE: ContextVar[Trace] = ContextVar("trace")


def scratch(shape: Shape, dtype: DType) -> Lanes:
    return Lanes(shape, Element(dtype, 0, dense_strides(shape), Buffer(prod(shape) * dtype.size)))


def element_of(view: Lanes) -> Element:
    assert isinstance(view.value, Element)
    return view.value


def layout_of(view: Lanes) -> Layout:
    return Layout(view.dtype, view.shape, element_of(view).along(view.ndim))


def is_view(x: Tensor) -> bool:
    return isinstance(x, Lanes) and isinstance(x.value, Element) and x.value.index is None


def view_of(x: Tensor) -> Lanes:
    """The tensor as plain strided memory."""
    return x.lanes if is_view(x) else x.stored


def store(x: Tensor) -> Lanes:
    view = scratch(x.shape, x.dtype)
    element_of(view).buffer.jobs += writings(view, x)
    return view


@dataclass(eq=False)
class Origin:
    """Where a fold was made. Anywhere else, its result has to come from memory."""

    domain: Domain
    fold: Fold = field(init=False)

    @cached_property
    def element(self) -> Expr:
        return Lanes(self.domain.shape if self.fold.running else self.domain.narrow, self.fold).stored.value


def outer_folds(value: Expr) -> list[Fold]:
    return [node for node in walk([value], is_fold) if isinstance(node, Fold)]


def within(domain: Domain | None, value: Expr) -> Expr:
    """A value with the folds of every other domain read from memory."""

    def change(node: Expr) -> Expr:
        return node.origin.element if isinstance(node, Fold) and node.origin.domain != domain else node

    return substitute([value], change, is_fold)[0]


def settled(x: Tensor) -> Lanes:
    """The tensor as an expression that can be moved."""
    lanes = x.lanes
    return Lanes(x.shape, within(None, lanes.value)) if outer_folds(lanes.value) else lanes


def writings(target: Tensor, x: Tensor) -> Iterator[Writing]:
    """The jobs that write a tensor into a view of its shape and type."""
    if not x.size:
        return
    if isinstance(x, Paired):
        assert isinstance(target, Paired)
        real, imag = list(writings(target.real, x.real)), list(writings(target.imag, x.imag))
        if len(real) == len(imag) == 1 and real[0].domain == imag[0].domain:
            real[0].writes.extend(imag.pop().writes)
        yield from (*real, *imag)
    elif isinstance(x, Joined):
        for part, span in x.spans():
            yield from writings(narrowed(target.lanes, x.axis, span), part)
    elif isinstance(x, Reshaped) and (reshaped := restrided(target.lanes, x.inner.shape)) is not None:
        yield from writings(reshaped, x.inner)
    else:
        value, shape = x.lanes.value, trimmed(x.shape)
        domains = (fold.origin.domain for fold in outer_folds(value))
        domain = next(
            (each for each in domains if shape in (each.shape, trimmed(each.narrow))), Domain(shape, ())
        )
        yield Writing(domain, [Write(element_of(target.lanes), within(domain, value))])


def fill_by(target: Lanes, prepare: Callable[..., Call], *sources: Lanes) -> Lanes:
    """Have a library call write scratch memory. `prepare` takes the layouts, the target's first."""
    views = (target, *sources)
    call = prepare(*map(layout_of, views))
    element_of(target).buffer.jobs.append(Calling(call, [element_of(view) for view in views]))
    return target
