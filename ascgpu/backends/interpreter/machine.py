"""Control flow for many cores at once.

A program is laid out as a list of steps. Cores travel in groups, which split where they disagree. The
group at the earliest step always goes first, so that groups meet again where their paths do.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from typing import Any

import numpy as np

from ...check.findings import Finding
from ...drivers import HOST
from ...ir import statements as ir
from ...ir.access import Load, Scope
from ...ir.expr import SLOT, SLOTS, SUBCORE, Expr
from ...ir.sweep import Sweep
from .. import interface
from ..interface import Backend, Executable, Launch, layout_of
from .groups import Diverges, Group, uniform
from .lanes import Action, mapper, multiplier, reducer
from .script import Script, formula
from .storage import Here, Memories
from .sweeps import Sweeper

_FAIR_TURNS = 1 << 14
"""Loop turns after which a group lets others go first: one of them may be about to fault, and so halt it."""
Step = Callable[["_Run", Group], int | None]
"""Moves a group on, and gives the step that it goes to; None if it has placed its cores itself."""


class Interpreter(Backend):
    parallel = False

    def __init__(self) -> None:
        super().__init__("numpy", HOST)

    def prepare(self, program: ir.Program) -> Executable:
        steps = _Assembler(program)
        slab, registers = layout_of(program), layout_of(program, Scope.REGISTER)

        def execute(launch: Launch) -> list[Finding]:
            cores = np.arange(launch.slots * program.subcores)
            values: dict[Expr, Any] = {
                SLOT: uniform((cores // program.subcores).astype(np.int32)),
                SUBCORE: uniform((cores % program.subcores).astype(np.int32)),
                SLOTS: np.int32(launch.slots),
            }
            for parameter, argument in zip(program.parameters, launch.arguments, strict=True):
                values[parameter] = parameter.dtype.storage.type(argument)
            pool = self.pools.take(launch.slots * slab.nbytes)
            run = _Run(program, Memories(launch.regions, pool, slab, registers, program.subcores, len(cores)))
            with np.errstate(all="ignore"):
                run.finish(steps, Group(cores, values))
            self.pools.give_back(pool)
            return list(run.findings.values())

        return execute

    def prepare_sweep(self, sweep: Sweep) -> interface.Step:
        return Sweeper(sweep)


class _Run:
    def __init__(self, program: ir.Program, memories: Memories) -> None:
        self.program, self.memories = program, memories
        self.findings: dict[tuple[int, int], Finding] = {}
        self.ready: dict[int, Group] = {}
        self.blocked: list[tuple[int, Group]] = []
        self.postponed: list[tuple[int, Group]] = []
        self.ended: list[Group] = []
        self.turns = 0
        self.lowest_fault: int | None = None
        self.signalled = self.stuck = False

    def finish(self, steps: _Assembler, everyone: Group) -> None:
        self.place(0, everyone)
        while self.ready:
            self._round(steps)
            self.stuck = not self.signalled
            if self.signalled or self.lowest_fault is None:
                for index, group in self.blocked:
                    self.place(index, group)
            self.blocked, self.signalled = [], False

    def _round(self, steps: _Assembler) -> None:
        ready = self.ready
        while ready or self.postponed:
            if not ready:
                self.place(*self.postponed.pop(0))
            index = min(ready)
            group = ready.pop(index)
            while index < steps.length:
                following = self._take(steps.step(index), group, index)
                if following is None:
                    break
                if ready and following >= min(ready):
                    self.place(following, group)
                    break
                index = following
            else:
                self.ended.append(group)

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

    def evaluate(self, function: Callable[..., Any], group: Group) -> Any:
        return function(group.values, Here(self.memories, group.cores, ()))

    def report(self, site: ir.Site, values: Sequence[Any], group: Group) -> None:
        number = self.program.sites.index(site)
        rows = np.stack(
            [group.spread(each) for each in (group.values[self.program.rank], *values)], 1
        ).tolist()
        for core, (rank, *found) in zip(group.cores.tolist(), rows, strict=True):
            self.findings.setdefault(
                (core, number), Finding(rank, core % self.program.subcores, number, tuple(found))
            )
            if site.fatal and (self.lowest_fault is None or rank < self.lowest_fault):
                self.lowest_fault = rank


class _Assembler:
    """Steps are made when first taken, because most checks never fail."""

    def __init__(self, program: ir.Program) -> None:
        self._items: list[ir.Statement | Step] = []
        self._after: dict[object, int] = {}
        """Where a block ends, or an `If` goes when its condition is false."""
        self._meetings: set[int] = set()
        """The steps at which groups may be waiting for each other."""
        self._lay_out(program.body)
        self.length = len(self._items)
        self.step, self._steps_of = cache(self._make), cache(_Assembler)

    def _lay_out(self, body: list[ir.Statement]) -> None:
        items, after = self._items, self._after
        for statement in body:
            here = len(items)
            match statement:
                case ir.If(_, then, otherwise, rare):
                    items.append(statement)
                    self._lay_out(then)
                    items += [partial(self._go_after, otherwise_end := object())] if otherwise else []
                    after[statement] = len(items)
                    self._lay_out(otherwise)
                    if otherwise:
                        after[otherwise_end] = len(items)
                    if otherwise or not rare:
                        self._meetings.add(len(items))
                case ir.Loop(nested):
                    self._lay_out(nested)
                    items.append(partial(_repeat, here))
                case ir.Region(nested):
                    self._lay_out(nested)
                    if isinstance(statement, ir.Block):
                        after[statement.label] = len(items)
                        self._meetings.add(len(items))
                case ir.Break(label):
                    items.append(partial(self._go_after, label))
                case _:
                    items.append(statement)

    def _go_after(self, what: object, run: _Run, group: Group) -> int:
        return self._after[what]

    def _make(self, here: int) -> Step:
        match item := self._items[here]:
            case ir.Assign(target, value) if item.reads:
                return partial(_load, target, formula(value), here + 1)
            case ir.Assign():
                function = self._straight_run(here)
                return lambda run, group: function(group.values, None)
            case ir.Map():
                return partial(_over_lanes, mapper(item), here + 1)
            case ir.Reduce():
                return partial(_over_lanes, reducer(item), here + 1)
            case ir.If(condition):
                return partial(_branch, formula(condition), here + 1, self._after[item])
            case ir.Report(site, values):
                return partial(_report, site, formula(*values), here + 1)
            case ir.Signal(counter, value):
                return partial(_signal, mapper(ir.Map((), (ir.Store(counter, value),))), here + 1)
            case ir.Observe(target, counter):
                return partial(_load, target, formula(Load(counter)), here + 1)
            case ir.Suspend(site, values):
                return partial(_suspend, site, formula(*values), here + 1)
            case ir.Call(arguments=arguments):
                return partial(_call, item, self._steps_of(item.procedure), formula(*arguments), here + 1)
            case ir.Product():
                return partial(_over_lanes, multiplier(item), here + 1)
        assert not isinstance(item, ir.Statement)
        return item

    def _straight_run(self, here: int) -> Callable[..., Any]:
        """Assignments, and the checks among them, as one function that stops at a check that fails."""
        script, first = Script(), here
        settle = script.refer(uniform)
        while here < self.length and (here == first or here not in self._meetings):
            item = self._items[here]
            if isinstance(item, ir.Assign) and not item.reads:
                name = script.value(item.value)
                if item.value.operands:
                    script.add(f"if {name}.ndim: {name} = {settle}({name})")
                script.assign(item.target, name)
                here += 1
            elif isinstance(item, ir.If) and item.rare:
                name = script.value(item.condition)
                script.add(f"if {name}.any() if {name}.ndim else {name}: return {here}")
                here = self._after[item]
            else:
                break
        return script.finish(str(here))


def _call(
    call: ir.Call, steps: _Assembler, arguments: Callable[..., Any], following: int, run: _Run, group: Group
) -> int:
    procedure, inner = call.procedure, _Run(call.procedure, run.memories)
    values: dict[Expr, Any] = dict(
        zip(procedure.parameters, map(uniform, run.evaluate(arguments, group)), strict=True)
    )
    inner.finish(steps, Group(group.cores, {SUBCORE: group.values[SUBCORE], **values}))
    results = (Group(each.cores, {call.target: each.values[procedure.rank]}) for each in inner.ended)
    group.values |= reduce(Group.merge, results).values
    return following


def _load(target: Expr, function: Callable[..., Any], following: int, run: _Run, group: Group) -> int:
    group.values[target] = uniform(run.evaluate(function, group)[0].copy())  # it may be a view of memory
    return following


def _over_lanes(action: Action, following: int, run: _Run, group: Group) -> int:
    action(group, run.memories)
    return following


def _branch(function: Callable[..., Any], then: int, otherwise: int, run: _Run, group: Group) -> int | None:
    holds = uniform(function(group.values, None)[0])
    if not holds.ndim:
        return then if holds else otherwise
    run.place(then, group.select(holds))
    run.place(otherwise, group.select(~holds))
    return None


def _repeat(head: int, run: _Run, group: Group) -> int | None:
    run.turns += 1
    if run.turns % _FAIR_TURNS == 0 and (run.ready or run.postponed):
        run.postponed.append((head, group))
        return None
    if run.lowest_fault is None or run.stuck:  # a deadlock lists every core
        return head
    goes_on = group.spread(group.values[run.program.rank]) <= run.lowest_fault
    if goes_on.any():
        run.place(head, group.select(goes_on))
    return None


def _report(
    site: ir.Site, function: Callable[..., Any], following: int, run: _Run, group: Group
) -> int | None:
    run.report(site, run.evaluate(function, group), group)
    return None if site.fatal else following


def _signal(store: Action, following: int, run: _Run, group: Group) -> int:
    store(group, run.memories)
    run.signalled = True
    return following


def _suspend(site: ir.Site, function: Callable[..., Any], following: int, run: _Run, group: Group) -> None:
    if run.stuck:
        run.report(site, run.evaluate(function, group), group)
    else:
        run.blocked.append((following, group))
