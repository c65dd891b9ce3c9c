"""Control flow for many cores at once.

A program is laid out as a list of steps. Cores travel in groups, which split where they disagree. The
group at the earliest step always goes first, so that groups meet again where their paths do.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ...check.findings import Finding
from ...drivers import HOST
from ...dtypes import int64
from ...ir import statements as ir
from ...ir.access import Load, Scope
from ...ir.expr import SLOT, SLOTS, SUBCORE, Expr
from ..interface import Backend, Executable, Launch, layout_of
from .lanes import Diverges, Formula, Group, Mapper, Reducer, uniform
from .storage import Memories

Step = Callable[["_Run", Group], int | None]
"""Moves a group on, and gives the step that it goes to; None if it has placed its cores itself."""


class Interpreter(Backend):
    def __init__(self) -> None:
        super().__init__("numpy", HOST)

    def prepare(self, program: ir.Program) -> Executable:
        steps = _Assembler(program).steps
        slab, registers = layout_of(program), layout_of(program, Scope.REGISTER)

        def execute(launch: Launch) -> list[Finding]:
            cores = np.arange(launch.slots * program.subcores)
            values = {
                SLOT: uniform((cores // program.subcores).astype(np.int32)),
                SUBCORE: uniform((cores % program.subcores).astype(np.int32)),
                SLOTS: np.int32(launch.slots),
            }
            for parameter, argument in zip(program.parameters, launch.arguments, strict=True):
                values[parameter] = parameter.dtype.storage.type(argument)
            pool = self.pools.take(launch.slots * slab.nbytes)
            run = _Run(program, Memories(launch.regions, pool, slab, registers, program.subcores, len(cores)))
            with np.errstate(all="ignore"):
                run.finish(steps, Group(cores, dict(values.items())))
            self.pools.give_back(pool)
            return list(run.findings.values())

        return execute


class _Run:
    def __init__(self, program: ir.Program, memories: Memories) -> None:
        self.program, self.memories = program, memories
        self.findings: dict[tuple[int, int], Finding] = {}
        self.ready: dict[int, Group] = {}
        self.blocked: list[tuple[int, Group]] = []
        self.lowest_fault: int | None = None
        self.signalled = self.stuck = False

    def finish(self, steps: Sequence[Step], everyone: Group) -> None:
        self.place(0, everyone)
        while self.ready:
            self._round(steps)
            self.stuck = not self.signalled
            if self.signalled or self.lowest_fault is None:
                for index, group in self.blocked:
                    self.place(index, group)
            self.blocked, self.signalled = [], False

    def _round(self, steps: Sequence[Step]) -> None:
        ready = self.ready
        while ready:
            index = min(ready)
            group = ready.pop(index)
            while index < len(steps):
                following = self._take(steps[index], group, index)
                if following is None:
                    break
                if ready and following >= min(ready):
                    self.place(following, group)
                    break
                index = following

    def _take(self, step: Step, group: Group, index: int) -> int | None:
        try:
            return step(self, group)
        except Diverges as divergence:
            parts = [group.select(which) for which in divergence.parts]
        for part in parts:
            following = self._take(step, part, index)
            if following is not None:
                self.place(following, part)
        return None

    def place(self, index: int, group: Group) -> None:
        self.ready[index] = self.ready[index].merge(group) if index in self.ready else group

    def scalars(self, nodes: Sequence[Expr], group: Group) -> list[list[int]]:
        """The values of some expressions, core by core."""
        values = Formula(nodes).evaluate(group, self.memories).values
        return np.stack([group.spread(values[node]).astype(np.int64) for node in nodes], 1).tolist()  # type: ignore[no-any-return]

    def report(self, site: ir.Site, values: Sequence[Expr], group: Group) -> None:
        number = self.program.sites.index(site)
        rows = self.scalars([self.program.rank, *values], group)
        for core, (rank, *found) in zip(group.cores.tolist(), rows, strict=True):
            self.findings.setdefault((core, number), Finding(rank, number, tuple(found)))
            if site.fatal and (self.lowest_fault is None or rank < self.lowest_fault):
                self.lowest_fault = rank


class _Assembler:
    def __init__(self, program: ir.Program) -> None:
        self.steps: list[Step] = []
        self._ends: dict[object, int] = {}
        self._add_body(program.body)

    def _add_body(self, body: list[ir.Statement]) -> None:
        for statement in body:
            self._add(statement)

    def _add(self, statement: ir.Statement) -> None:
        here, ends, add = len(self.steps), self._ends, self.steps.append
        match statement:
            case ir.Assign(target, value):
                add(partial(_assign, target, value, Formula([value]), here + 1))
            case ir.Map():
                add(partial(_over_lanes, Mapper(statement), here + 1))
            case ir.Reduce():
                add(partial(_over_lanes, Reducer(statement), here + 1))
            case ir.If(condition, then, otherwise):
                formula, skip, end = Formula([condition]), object(), object()
                add(lambda run, group: _branch(condition, formula, here + 1, ends[skip], run, group))
                self._add_body(then)
                if otherwise:
                    add(lambda run, group: ends[end])
                ends[skip] = len(self.steps)
                self._add_body(otherwise)
                ends[end] = len(self.steps)
            case ir.Loop(body):
                self._add_body(body)
                add(partial(_repeat, here))
            case ir.Region(body):
                self._add_body(body)
                if isinstance(statement, ir.Block):
                    ends[statement.label] = len(self.steps)
            case ir.Break(label):
                add(lambda run, group: ends[label])
            case ir.Report():
                add(partial(_report, statement, here + 1))
            case ir.Signal(counter, value):
                add(partial(_signal, Mapper(ir.Map((), (ir.Store(counter, value),))), here + 1))
            case ir.Wait(counter, value):
                assert counter.dtype is int64
                add(partial(_wait, statement, Load(counter) < value, here))


def _assign(target: Expr, value: Expr, formula: Formula, following: int, run: _Run, group: Group) -> int:
    result = formula.evaluate(group, run.memories).values[value]
    if result.ndim:
        result = uniform(result)
        if result.base is not None and result.ndim:
            result = result.copy()  # it may be a view of memory
    group.values[target] = result
    return following


def _over_lanes(action: Callable[[Group, Memories], None], following: int, run: _Run, group: Group) -> int:
    action(group, run.memories)
    return following


def _branch(condition: Expr, formula: Formula, then: int, otherwise: int, run: _Run, group: Group) -> int | None:
    holds = uniform(formula.evaluate(group, run.memories).values[condition])
    if not holds.ndim:
        return then if holds else otherwise
    run.place(then, group.select(holds))
    run.place(otherwise, group.select(~holds))
    return None


def _repeat(head: int, run: _Run, group: Group) -> int | None:
    if run.lowest_fault is None:
        return head
    goes_on = np.array(run.scalars([run.program.rank], group))[:, 0] <= run.lowest_fault
    if goes_on.any():
        run.place(head, group.select(goes_on))
    return None


def _report(statement: ir.Report, following: int, run: _Run, group: Group) -> int | None:
    run.report(statement.site, statement.values, group)
    return None if statement.site.fatal else following


def _signal(store: Mapper, following: int, run: _Run, group: Group) -> int:
    store(group, run.memories)
    run.signalled = True
    return following


def _wait(statement: ir.Wait, too_early: Expr, here: int, run: _Run, group: Group) -> int | None:
    blocked = uniform(Formula([too_early]).evaluate(group, run.memories).values[too_early])
    if blocked.ndim:
        raise Diverges(blocked)
    if not blocked:
        return here + 1
    if run.stuck:
        run.report(statement.site, (), group)
    else:
        run.blocked.append((here, group))
    return None
