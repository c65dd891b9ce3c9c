"""Counting one instruction's work, from the accesses in its statements.

A tally's key is a site with `instructions`, `active` or `issued`, or with `read` or `written` and a memory.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import partial, reduce
from operator import or_
from typing import NamedTuple

from ....check.races import is_race_check
from ....dtypes import int64
from ....errors import Location
from ....ir.access import GLOBAL, ONE, Access, Memory
from ....ir.arithmetic import cast, minimum, where
from ....ir.builder import current, emit, let
from ....ir.expr import Expr, Value
from ....ir.rewrite import rebuilt
from ....ir.statements import Instruction, Loop, Map, Note, Product, Reduce, Statement, Suspend, shape_of
from .lane_use import RepeatUse
from .ledger import axes_of, lanes_of
from .occupancy import Occupancy, Passes


class Site(NamedTuple):
    """An instruction in the kernel's text."""

    location: Location
    name: str
    pipe: str
    is_high_level: bool


class _Operand(NamedTuple):
    name: str | None
    memory: Memory
    writes: bool


class _Use(NamedTuple):
    access: Access
    writes: bool
    times: Expr = ONE

    @property
    def operand(self) -> _Operand:
        bounds = self.access.bounds
        return _Operand(bounds.operand if bounds else None, self.access.memory, self.writes)


def count_work(
    call: Instruction,
    site: Site,
    visible: Collection[Memory],
    occupancy: Occupancy,
    registers: Mapping[Statement, tuple[int, Expr | None]] | None,
    take_note: Callable[[Note], None],
) -> None:
    """Emit the instruction's statements, and what counts them. Only vector functions have `registers`."""
    ledger, passes = occupancy.ledger, _passes(call.body, visible)
    ledger.add({(site, "instructions"): 1})
    repeats = RepeatUse(call, visible if site.pipe == "V" and registers is None else (), ledger)
    # Only arithmetic reads its destination. Where anything else does, that is the simulator's way of working.
    accumulates = site.pipe in ("V", "M") and not site.is_high_level
    read_back = {each._replace(writes=False) for each in passes if each.writes and not accumulates}
    overlapping = [
        each
        for each, number in passes.items()
        if number > 1 and each.memory is not GLOBAL and each not in read_back and registers is None
    ]
    sheets = {each: Passes(occupancy, number) for number, each in enumerate(overlapping)}

    def key_of(operand: _Operand) -> Hashable:
        return site, "written" if operand.writes else "read", operand.memory.name

    def count_bytes(shape: Sequence[Expr], uses: list[_Use]) -> None:
        amounts: defaultdict[Hashable, Value] = defaultdict(int)
        for use in uses:
            access, lanes = use.access, _distinct(use.access, shape)
            if use.operand in sheets:
                sheets[use.operand].touch(access, lanes, use.writes)
                continue
            if access.mask is None:
                amounts[key_of(use.operand)] += lanes_of(lanes) * use.times * access.dtype.size
            else:
                ledger.add_lanes(key_of(use.operand), lanes, access.mask, access.dtype.size)
            if access.memory is not GLOBAL and use.times is ONE:
                occupancy.touch(access, lanes, use.writes)
        ledger.add(amounts)

    def handle(statement: Statement, seen: set[Access]) -> None:
        """`seen` is what has surely been read by now."""
        if isinstance(statement, Note):
            take_note(statement)
        elif statement.bodies and _is_work(statement):
            statement = statement.with_bodies(lambda body: rebuilt(body, partial(handle, seen=set(seen))))
        elif not statement.bodies:
            uses = [
                each
                for each in _uses(statement, visible)
                if each.writes or not (each.access in seen or each.operand in read_back)
            ]
            seen.update(each.access for each in uses if not each.writes)
            count_bytes(shape_of(statement), uses)
            repeats.see(shape_of(statement), dict.fromkeys(each.access for each in uses))
            if registers and statement in registers:
                lanes, mask = registers[statement]
                ledger.add({(site, "issued"): lanes, (site, "active"): lanes if mask is None else 0})
                if mask is not None:
                    ledger.add_lanes((site, "active"), shape_of(statement), mask)
        emit(statement)

    current().body += rebuilt(call.body, partial(handle, seen=set()))
    for operand, sheet in sheets.items():
        ledger.add({key_of(operand): sheet.total()})
    ledger.add({(site, name): lanes for name, lanes in repeats.result().items()})


def _is_work(statement: Statement) -> bool:
    """How often a loop that waits for other cores reads depends on timing."""
    polls = isinstance(statement, Loop) and any(isinstance(each, Suspend) for each in statement.body)
    return not (polls or is_race_check(statement))


def _uses(statement: Statement, visible: Collection[Memory]) -> list[_Use]:
    uses = []
    if isinstance(statement, Product):
        uses = [_Use(statement.target, False, cast(statement.adds, int64))]
        uses += [_Use(statement.left, False), _Use(statement.right, False)]
    elif not (isinstance(statement, Reduce) and statement.how == "any"):  # which is a check
        combines = isinstance(statement, Map) and statement.atomic
        reads = dict.fromkeys(statement.reads)
        uses = [_Use(each, False) for each in reads if not (combines and each.memory is GLOBAL)]
    uses += [_Use(each, True) for each in statement.writes]
    return [each for each in uses if each.access.memory in visible]


def touches_memory(call: Instruction, visible: Collection[Memory]) -> bool:
    return bool(_passes(call.body, visible))


def _passes(body: list[Statement], visible: Collection[Memory]) -> Counter[_Operand]:
    """For each operand, the most statements that use it on any one path."""
    total = Counter[_Operand]()
    for statement in filter(_is_work, body):
        total.update(dict.fromkeys((each.operand for each in _uses(statement, visible)), 1))
        total += reduce(or_, (_passes(each, visible) for each in statement.bodies.values()), Counter())
    return total


def _distinct(access: Access, shape: Sequence[Expr]) -> list[Expr]:
    """The shape without the axes along which the access only repeats itself."""
    varied = axes_of(access.mask) | axes_of(access.index)
    return [
        extent if axis in varied else let(where(stride == 0, minimum(extent, 1), extent), "extent")
        for axis, (extent, stride) in enumerate(zip(shape, access.strides, strict=True))
    ]
