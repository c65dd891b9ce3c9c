"""The pass that finds races between a core's pipes. It goes by what orders them, not by what happened."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from ..dtypes import bool_, int64
from ..ir.access import ZERO, Access, Memory
from ..ir.arithmetic import const
from ..ir.builder import Builder, Cell, current, emit, let
from ..ir.control import branch
from ..ir.expr import Expr, Input
from ..ir.rewrite import rebuilt
from ..ir.statements import If, Instruction, Map, Note, Statement, descend, outermost, shape_of
from .findings import bytes_of
from .footprints import Footprint, footprint
from .hazards import Operand, Rules, explain_race, kinds_of, race_kind
from .history import EVERY_PIPE, NO_PIPE, WIDTH, History
from .ordering import ALL, PIPES, VECTOR_FUNCTION, ClockRows, HandOver, MemoryBarrier
from .require import report
from .stretches import Stretches, is_stretch

LOOKING = Input("looking_for_races", bool_)
"""A launch can leave the check out, if one just like it has passed."""


class Setting(NamedTuple):
    """What the pass needs to know of a core."""

    rules: Rules
    memories: Collection[Memory]
    """Those that the kernel can see."""
    subcores: int
    arguments: Sequence[str]
    events: Collection[str]


class _Use(NamedTuple):
    operand: Operand
    statement: Statement
    access: Access


class _Rivals(NamedTuple):
    """The operands that one may race with lie from `first` to `end`, and are of these kinds."""

    first: int
    end: int
    kinds: int
    awaited_kinds: int


def find_races(body: list[Statement], setting: Setting) -> list[Statement]:
    finder = _Finder(body, setting)
    return finder.instrumented(body) if finder.numbers or finder.has_vector_functions else body


def _uses(instruction: Instruction, memories: Collection[Memory]) -> Iterator[_Use]:
    """A vector function's operands are those of the instructions in it."""
    if instruction.pipe not in PIPES:
        return
    for call in outermost(instruction.body) if instruction.name == VECTOR_FUNCTION else [instruction]:
        for statement in descend(call.body):
            atomic = isinstance(statement, Map) and statement.atomic
            for writes, accesses in ((False, statement.reads), (True, statement.writes)):
                for access in accesses:
                    # An atomic store, and padding that repeats an element, read only what they write.
                    is_own = atomic if access.memory.is_global else instruction.pipe == "MTE2"
                    if access.memory in memories and (writes or not is_own):
                        name = f"{access.bounds.operand} of {call.name}" if access.bounds else call.name
                        details = (instruction.pipe, access.memory, writes, atomic and writes)
                        yield _Use(Operand(call, call.location, name, *details), statement, access)


def is_race_check(statement: Statement) -> bool:
    return isinstance(statement, If) and statement.condition is LOOKING


def _when_looking(action: Callable[[], object]) -> None:
    branch(LOOKING, action, rare=True)


class _Finder:
    def __init__(self, body: list[Statement], setting: Setting) -> None:
        self.setting, rules = setting, setting.rules
        self.uses = {each: list(_uses(each, setting.memories)) for each in outermost(body)}
        self.has_vector_functions = any(each.name == VECTOR_FUNCTION for each in self.uses)
        everything = dict.fromkeys(use.operand for uses in self.uses.values() for use in uses)
        kinds = {(each.memory, each.kind): each for each in everything}.values()
        at_risk = [
            each
            for each in everything
            if any(each.must_follow(other, rules) or other.must_follow(each, rules) for other in kinds)
        ]
        # V has the most operands. With them at one end, it need not look through its own.
        self.operands = sorted(
            at_risk, key=lambda each: (each.memory.name, each.pipe == "V", not each.writes)
        )
        self.numbers = {operand: number for number, operand in enumerate(self.operands)}
        self._rivals_by_kind: dict[tuple[Memory, int], _Rivals] = {}
        self.rows = ClockRows(body, WIDTH)
        pipes = sorted({PIPES.index(each.pipe) for each in self.operands})
        self.history = History(len(self.operands), self.rows.count, setting.subcores, pipes)

    def instrumented(self, body: list[Statement]) -> list[Statement]:
        with Builder().active() as builder:
            self.time = Cell("time", int64)
            _when_looking(self.history.clear)
            builder.body.extend(rebuilt(body, self._outside_instructions))
        return builder.body

    def _outside_instructions(self, statement: Statement) -> None:
        if isinstance(statement, Instruction):
            emit(self._instruction(statement))
        else:
            emit(statement.with_bodies(partial(rebuilt, handle=self._outside_instructions)))

    def _instruction(self, instruction: Instruction) -> Statement:
        in_function = instruction.name == VECTOR_FUNCTION
        uses = [each for each in self.uses[instruction] if in_function or each.operand in self.numbers]
        has_notes = any(isinstance(each, Note) for each in descend(instruction.body))
        if not (uses or has_notes or instruction.pipe == ALL):
            return instruction
        small = [each for each in uses if in_function and is_stretch(each.access, shape_of(each.statement))]
        by_statement = {statement: list(some) for statement, some in groupby(uses, attrgetter("statement"))}

        def look_at(use: _Use) -> None:
            current().location, current().pipe = use.operand.location, use.operand.pipe
            if in_function and is_stretch(use.access, shape_of(use.statement)):
                stretches.extend(use.operand, use.access, use.statement)
            elif use.operand in self.numbers:
                self._visit(now, use.operand, footprint(use.access, shape_of(use.statement)), use.access)

        def handle(statement: Statement) -> None:
            if isinstance(statement, Note):
                self._act_on(statement, now, stretches)
            emit(statement.with_bodies(partial(rebuilt, handle=handle)) if statement.bodies else statement)
            # After the statement, so that a stray access is reported as that.
            if here := by_statement.get(statement):
                _when_looking(lambda: list(map(look_at, here)))

        with current().nested() as body:
            now = let(self.time.get() + 1, "now")
            self.time.set(now)
            stretches = Stretches([each[:2] for each in small], partial(self._visit, now))
            if instruction.pipe == ALL:
                self._hand_over(HandOver(ALL, "S"), ZERO, now)
            body += rebuilt(instruction.body, handle)
            if small:
                _when_looking(stretches.finish)
        return replace(instruction, body=body)

    def _act_on(self, note: Note, now: Expr, stretches: Stretches) -> None:
        if isinstance(note.what, MemoryBarrier):
            stretches.order_stores(note.what.before_scalar_loads)
        elif isinstance(note.what, HandOver):
            self._hand_over(note.what, note.values[0] if note.values else ZERO, now)

    def _hand_over(self, step: HandOver, flag: Expr, now: Expr) -> None:
        if not self.operands or (step == ("V", "V") and self.setting.rules.orders_vector_pipe):
            return
        source, target = (self.rows.of(end, flag) for end in step)
        pipe = (
            EVERY_PIPE
            if step.source == ALL
            else PIPES.index(step.source)
            if step.source in PIPES
            else NO_PIPE
        )
        _when_looking(lambda: self.history.hand_over(source, target, pipe, now))

    def _rivals(self, operand: Operand) -> _Rivals:
        key, rules = (operand.memory, operand.kind), self.setting.rules
        if key not in self._rivals_by_kind:
            rivals = [each for each in self.operands if operand.must_follow(each, rules)]
            first, end = (self.numbers[rivals[0]], self.numbers[rivals[-1]] + 1) if rivals else (0, 0)
            awaited = (each for each in rivals if operand.awaits(each, rules))
            self._rivals_by_kind[key] = _Rivals(first, end, kinds_of(rivals), kinds_of(awaited))
        return self._rivals_by_kind[key]

    def _visit(self, now: Expr, operand: Operand, found: Footprint, access: Access | None = None) -> None:
        if operand not in self.numbers:
            return
        operands = self.operands
        rivals = self._rivals(operand)
        base, argument = ZERO, const(0, int64)
        if access and access.bounds and operand.memory.is_global:  # two arguments may share bytes
            base, argument = access.base, access.bounds.argument
        races = self.history.visit(
            self.numbers[operand], operand.kind, now, *rivals, found.low + base, *found[1:]
        )

        def explain(other: int, low: int, high: int, argument: int) -> str:
            place = bytes_of(low, high, operand.memory, argument, self.setting.arguments)
            return explain_race(operands[other], operand, place, self.setting.events)

        def report_race() -> None:
            other, low, high = self.history.found()
            current().location, current().pipe = operand.location, operand.pipe
            values = (other, low - base, high - base, argument)
            report(
                "race-raw", explain, *values, classify=lambda other, *_: race_kind(operands[other], operand)
            )

        if rivals.kinds != rivals.awaited_kinds:
            branch(races != 0, report_race, rare=True)
