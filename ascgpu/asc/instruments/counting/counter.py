"""The pass that has one side's cores count what they run, and note its order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ....check.ordering import ALL, VECTOR_FUNCTION, Channel, HandOver
from ....check.races import is_race_check
from ....ir.access import GLOBAL, ZERO, Memory
from ....ir.arithmetic import minimum
from ....ir.builder import Builder, current, emit, load, store
from ....ir.expr import Expr, known
from ....ir.rewrite import rebuilt
from ....ir.statements import (
    Instruction,
    Loop,
    Note,
    Statement,
    descend,
)
from ...core import Core
from ...define import wide
from ...enums import memory_at
from ...layout import Placed
from .lane_use import RegisterUse, is_high_level
from .ledger import Ledger
from .occupancy import Occupancy
from .work import Site, count_work, touches_memory

STEPS = 400
"""How many of its first steps a core keeps in order."""
FLAG_BITS = 8
_OF_THE_OTHER_SIDE = {"cube": ("V",), "vector": ("M", "MTE1", "FIX")}
_GIVERS = {"alloc": True, "init_buf_handle": True, "LocalTensorAuto": False, None: False}
"""The instructions whose tensors are buffers of their own, and whether each takes its bytes from others."""


class Event(NamedTuple):
    """A kind of step: an instruction's work, or a hand-over in it. With no site, the start of a block."""

    site: Site | None
    hand_over: HandOver | None = None


class Counter:
    def __init__(self, core: Core, body: list[Statement]) -> None:
        self.core, self._body = core, body
        self.events: dict[Event, int] = {}
        self._visible = {GLOBAL, *core.memories.values()}
        self._registers, self._loops = RegisterUse(body), 0

    def instrumented(self) -> list[Statement]:
        subcores = self.core.kernel_type.core_count
        with Builder().active() as builder:
            self.ledger = Ledger(subcores)
            self.steps, self.step_count = self.ledger.reserve(STEPS + 1), self.ledger.reserve(1)
            self.occupancy = Occupancy(self.ledger, self._local_memories(), subcores)
            self._step(Event(None))
            body = rebuilt(self._body, partial(self._outside, in_function=False))
            self.occupancy.begin_block()
            builder.body += body
            self.occupancy.settle()
        return builder.body

    def _memory_of(self, what: Placed) -> Memory | None:
        return self.core.memories.get(memory_at(what.position, self.core.chip.arch))

    def _local_memories(self) -> list[Memory]:
        """Both sides of a mixed kernel reserve every buffer, but only one has its memory."""
        core, used = self.core, set[Memory | None]()
        for each in descend(self._body):
            used.update(access.memory for access in (*each.reads, *each.writes))
            if isinstance(each, Note) and isinstance(each.what, Placed) and known(each.values[1]) != 0:
                memory = self._memory_of(each.what)
                if core.chip.arch == 2002 or (memory is core.memories["UB"]) == (core.side == "vector"):
                    used.add(memory)
        return [memory for memory in core.memories.values() if memory in used]

    def _step(self, event: Event, flag: Expr = ZERO) -> None:
        number, total = self.events.setdefault(event, len(self.events)), self.ledger.at(self.step_count)
        before = load(total)
        word = flag & ((1 << FLAG_BITS) - 1) | (number << FLAG_BITS)
        store((), (self.ledger.at(self.steps, minimum(before, STEPS)), wide(word)), (total, before + 1))

    def _outside(self, statement: Statement, in_function: bool) -> None:
        if isinstance(statement, Instruction):
            emit(self._instruction(statement, in_function))
        elif statement.bodies and not is_race_check(statement):
            self._loops += isinstance(statement, Loop)
            handle = partial(self._outside, in_function=in_function)
            emit(statement.with_bodies(partial(rebuilt, handle=handle)))
            self._loops -= isinstance(statement, Loop)
        else:
            if isinstance(statement, Note) and isinstance(statement.what, Placed):
                self._place(statement.what, statement.values, None)
            emit(statement)

    def _runs_here(self, call: Instruction) -> bool:
        """A core passes over the other side's instructions, and a declaration is none."""
        foreign = call.pipe in _OF_THE_OTHER_SIDE[self.core.side] and self.core.chip.arch != 2002
        passed_over = not call.body and call.name == "set_value"
        return not (call.pipe is None or foreign or passed_over or call.name == "__init__")

    def _instruction(self, call: Instruction, in_function: bool) -> Statement:
        if not self._runs_here(call):
            return call
        site = Site(call.location, call.name, str(call.pipe), not in_function and is_high_level(call))
        with current().nested() as body:
            if not in_function and (call.pipe != "S" or touches_memory(call, self._visible)):
                self._step(Event(site))
            if call.name == VECTOR_FUNCTION:
                body += rebuilt(call.body, partial(self._outside, in_function=True))
            else:
                registers = self._registers.of(call) if in_function else None
                count_work(
                    call, site, self._visible, self.occupancy, registers, partial(self._note, site=site)
                )
        return replace(call, body=body)

    def _note(self, note: Note, site: Site) -> None:
        if isinstance(note.what, Placed):
            self._place(note.what, note.values, site.name)
        elif isinstance(note.what, HandOver):
            if site.pipe == "S" or any(isinstance(end, Channel) for end in note.what):
                self._step(Event(site, note.what), *note.values)
            takes_back = note.what.source == ALL and site.pipe == "S" and site.name != "pipe_barrier"
            if takes_back and (self.occupancy.sites or self._loops):
                self.occupancy.settle()

    def _place(self, what: Placed, values: Sequence[Expr], instruction: str | None) -> None:
        memory, is_tensor = self._memory_of(what), what.owner == "LocalTensor"
        if (
            memory in self.occupancy.origins
            and known(values[1]) != 0
            and (instruction in _GIVERS or not is_tensor)
        ):
            self.occupancy.place(what, memory, values, is_given=not is_tensor or _GIVERS[instruction])
