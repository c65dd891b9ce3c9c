"""The pass that makes programs memory-safe: it enforces the `Bounds` of every access."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..chips import BLOCK
from ..dtypes import float64, int64
from ..ir.access import GLOBAL, ONE, ZERO, Access, Bounds, Load, has_lanes
from ..ir.arithmetic import all_of, all_ones, cast, const, maximum, minimum, where
from ..ir.builder import emit, let, reduce
from ..ir.control import branch, choose
from ..ir.expr import Expr
from ..ir.rewrite import Substitution, transform
from ..ir.statements import Program, Statement, shape_of
from .findings import memory_name
from .footprints import FAR, active_span
from .kinds import Severity
from .require import level, report, require

_MAX_LANES = 1 << 26
_MAX_SINGLE_LANES = 1 << 21
"""Where each lane has to be looked at. It is still more than any local memory has bytes."""


def enforce_bounds(program: Program, arguments: Sequence[str]) -> Program:
    """Check accesses before they happen. `arguments` names the kernel's parameters, for messages."""

    def handle(statement: Statement) -> None:
        shape = shape_of(statement)
        accesses = [(each, "reads") for each in statement.reads] + [
            (each, "writes") for each in statement.writes
        ]
        if any(each.bounds and (each.mask is not None or each.index is not None) for each, _ in accesses):
            _limit_lanes(shape, _MAX_SINGLE_LANES)
        # At `warn`, a check must not stray either when it loads an index or a mask.
        clipped = Substitution(_load_clipped, _clip)
        guarded = clipped.expression if level() == "warn" else lambda node: node
        passed = [
            _Check(access.with_lane_parts(guarded), access.bounds, shape, verb, arguments).run()
            for access, verb in accesses
            if access.bounds
        ]
        if not passed:
            emit(statement)
            return

        def run_clipped() -> None:
            _limit_lanes(shape, _MAX_SINGLE_LANES)
            emit(clipped.statement(statement))

        _limit_lanes(shape, _MAX_LANES)
        branch(~all_of(*passed) & (level() == "warn"), run_clipped, lambda: emit(statement), rare=True)

    return transform(program, handle)


def _limit_lanes(shape: Sequence[Expr], limit: int) -> None:
    """Nothing can interrupt one statement, so it must end soon even when its parameters are wild."""
    lanes = ONE
    for extent in shape:
        lanes = minimum(lanes * maximum(cast(extent, int64), 0), limit + 1)
    message = f"This covers more than {limit} elements, far more than a core can hold."
    require(lanes <= limit, "param-range", message, severity=Severity.FATAL)


def _lanes_within(access: Access, low: Expr, high: Expr) -> Expr:
    """For each lane, whether it lies between two byte offsets."""
    size, index = access.dtype.size, access.index
    if index is None:
        offset = access.lane_offset()
        return (offset >= low) & (offset <= high - size)
    # Comparing in the index's own type keeps a gather's check as wide as the gather.
    first = maximum(low - access.offset + (size - 1), 0) // size
    room = high - access.offset
    last = minimum(room // size - 1, min(index.dtype.limits[1], FAR))
    possible = (access.offset >= 0) & (room >= size) & (first <= last)
    return (index >= cast(where(possible, first, 1), index.dtype)) & (
        index <= cast(where(possible, last, 0), index.dtype)
    )


def _is_near(count: Expr, step: Expr) -> Expr:
    distance, limit = cast(count, float64) * cast(step, float64), float(FAR >> 8)
    # The first test is the one that can usually be settled at compile time.
    return ((step > -(1 << 22)) & (step < 1 << 22)) | ((distance > -limit) & (distance < limit))


def _clip(access: Access) -> Access:
    return access.masked(_lanes_within(access, ZERO, access.bounds.size)) if access.bounds else access


def _load_clipped(access: Access) -> Expr:
    if access.bounds is None:
        return Load(access)
    inside = _lanes_within(access, ZERO, access.bounds.size)
    strays = ~inside if access.mask is None else access.mask & ~inside
    return where(strays, all_ones(access.dtype), Load(access.masked(inside)))


@dataclass
class _Check:
    access: Access
    bounds: Bounds
    shape: Sequence[Expr]
    verb: str
    arguments: Sequence[str]

    def run(self) -> Expr:
        """Emit the checks of one access, and give whether it stays in bounds."""
        idle = let(~has_lanes(self.shape), "idle")
        self._check_alignment(idle)
        if self.access.index is None:
            self._check_no_wrap(idle)
        low, high = self._limits
        strays = ~_lanes_within(self.access, low, high)
        if self.access.mask is not None:
            strays = self.access.mask & strays
        if self.access.index is not None:
            fails = reduce("any", self.shape, strays)
        else:
            before, after = self.access.reach(self.shape)
            fails = let(
                ~idle & ((self.access.offset < low - before) | (self.access.offset > high - after)), "fails"
            )
            if self.access.mask is not None:
                fails = choose(fails, lambda: reduce("any", self.shape, strays), lambda: fails)
        branch(fails, self._report, rare=True)
        return ~fails

    @cached_property
    def _limits(self) -> tuple[Expr, Expr]:
        if self.bounds.window is None or level() == "off":
            return ZERO, self.bounds.size
        start, end = (minimum(maximum(edge, 0), self.bounds.size) for edge in self.bounds.window)
        return let(start, "low"), let(end, "high")

    def _name(self, argument: int) -> str:
        return memory_name(self.access.memory, argument, self.arguments)

    def _check_alignment(self, idle: Expr) -> None:
        bounds, size = self.bounds, self.access.dtype.size

        def check(offset: Expr, align: int, severity: Severity) -> None:
            require(
                idle | ((offset & (align - 1)) == 0),
                "misaligned-address",
                lambda byte, argument: (
                    f"{bounds.operand} starts at byte {byte} of {self._name(argument)}, "
                    f"which is not a multiple of {align}."
                ),
                *(offset, bounds.argument),
                severity=severity,
            )

        if bounds.align > size:
            check(bounds.start, bounds.align, Severity.ERROR)
        if not (level() == "on" and bounds.align > size and bounds.start is self.access.offset):
            check(self.access.offset, size, Severity.FATAL)  # a GPU cannot split an element

    def _check_no_wrap(self, idle: Expr) -> None:
        """Refuse strides, and at `warn` offsets, so wild that an address could wrap back into bounds."""
        terms = list(zip(self.shape, self.access.strides, strict=True))
        if level() == "warn" or self.access.mask is not None:
            terms.append((const(1, int64), self.access.offset))
        near = all_of(*(_is_near(count, step) for count, step in terms))
        message = f"{self.bounds.operand} has an offset or a stride that leaves every memory."
        require(idle | near, self._kind, message, severity=Severity.FATAL)

    @property
    def _kind(self) -> str:
        return "gm-out-of-bounds" if self.access.memory is GLOBAL else "local-out-of-bounds"

    def _report(self) -> None:
        first, end = self._touched()
        low, high = self._limits
        values = (first, end, low, high, self.bounds.size, self.bounds.argument)

        def as_kind(kind: str, advice: str = "") -> Callable[[], None]:
            return lambda: report(kind, lambda *found: self._explain(*found) + advice, *values)

        if self.access.memory is GLOBAL and self.verb == "writes" and self.bounds.whole_blocks:
            advice = f"\nThis copy moves whole {BLOCK}-byte blocks; use data_copy_pad for a ragged tail."
            branch(
                (first >= low) & (first < high) & (end - high < BLOCK),
                as_kind("tail-overrun", advice),
                as_kind(self._kind),
            )
        else:
            as_kind(self._kind)()

    def _touched(self) -> tuple[Expr, Expr]:
        access = self.access
        if access.index is None and access.mask is None:
            before, after = access.reach(self.shape)
            return access.offset + before, access.offset + after
        if access.index is not None and access.index.dtype.size == 8:
            access = replace(access, index=minimum(access.index, FAR >> 8))
        return active_span(access, self.shape, True if access.mask is None else access.mask)

    def _explain(self, first: int, end: int, low: int, high: int, size: int, argument: int) -> str:
        name = self._name(argument)
        if size == 0 and self.access.memory is GLOBAL:
            return f"{self.bounds.operand} comes from {name}, which is empty, freed or no device address."
        touched = f"{self.bounds.operand} {self.verb} bytes {first}..{end - 1} of {name}"
        if (low, high) == (0, size) or low == size:
            return f"{touched}, which has {size}."
        return f"{touched}, but the tensor " + (f"is bytes {low}..{high - 1}." if low < high else "is empty.")
