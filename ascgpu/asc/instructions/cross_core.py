"""Flags between cores.

A core counts the times that it has set each flag, in words that only it writes. A wait passes once every
core that it depends on has set the flag more often than the waiter has used it.
"""

from __future__ import annotations

import enum
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce

from ...check.ordering import Channel, acquire, release
from ...check.require import level, require, wait_until
from ...check.sharing.events import FLAG_IDS, Act, Event, announce
from ...dtypes import int64
from ...ir.access import ONE, ZERO, Access
from ...ir.arithmetic import cast, minimum, where
from ...ir.builder import current, emit, load, observe, stateful, store
from ...ir.control import Junction, branch, choose, count
from ...ir.expr import SLOTS, SUBCORE, Expr, Lane, Value
from ...ir.statements import Signal
from ..areas import COUNTERS
from ..core import CoreState, this_core
from ..define import Refusal, instruction, on_chips, wide
from ..enums import KernelType, PipeID
from ..signatures import Constant, Integer
from . import backlogs

__all__ = ["cross_core_set_flag", "cross_core_wait_flag"]

# Where each row of a core's words starts. In mode 4 a cube core has ids for each of its vector cores.
_SETS = {0: 0, 1: FLAG_IDS, 2: 2 * FLAG_IDS, 4: 3 * FLAG_IDS}
_USED, _WAVE = 5 * FLAG_IDS, 7 * FLAG_IDS
CORE_WORDS = 8 * FLAG_IDS
_BARRIER_IDS = range(11, 15)
_OTHER_CORES = Channel("other cores")
"""A wait may be the answer to any of the core's earlier sets, and so is taken to come after them."""


def _word(kernel_type: KernelType, block: Value, subcore: Value, word: Value) -> Access:
    core = cast(block, int64) * kernel_type.core_count + cast(subcore, int64)
    return COUNTERS.word(core * CORE_WORDS + cast(word, int64))


def _of_block(subcore: Value, word: Value) -> Access:
    return _word(this_core().kernel_type, this_core().block, subcore, word)


@stateful
class FlagIds(CoreState):
    """Who has used which ids on this core. A clash is found at whichever use comes second."""

    own: Expr = ZERO
    """A bit for each id in the kernel's own calls."""
    of_barriers: Expr = ZERO
    matmuls: Expr = ZERO

    def use(self, flag: Expr) -> None:
        self.own = wide(self.own | 1 << flag)
        self._check()

    def reserve_for_barriers(self) -> None:
        self.of_barriers = wide(sum(1 << each for each in _BARRIER_IDS))
        self._check()

    def reserve_for_matmul(self) -> None:
        self.matmuls = wide(self.matmuls + 1)
        self._check()

    def _check(self) -> None:
        def explain(clashing: int, barriers: int, matmuls: int) -> str:
            lowest = clashing & -clashing
            owner, first, last = (
                ("sync_all", *_BARRIER_IDS[::3]) if lowest & barriers else ("Matmul", 0, 2 * matmuls - 1)
            )
            return (
                f"The kernel uses cross-core flag {lowest.bit_length() - 1}, and {owner} takes ids "
                f"{first} to {last}, so their waits could release each other; choose another id."
            )

        clashing = wide(self.own & (self.of_barriers | (1 << 2 * self.matmuls) - 1))
        require(clashing == 0, "flag-id-misuse", explain, clashing, self.of_barriers, self.matmuls)


class Tally(enum.Enum):
    """A core's other counters. The value is the word."""

    BARRIERS = _WAVE + 1
    VECTOR_BARRIERS = _WAVE + 2
    TURNS_BEGUN = _WAVE + 3
    TURNS_ENDED = _WAVE + 4
    CHANGES = _WAVE + 5
    """Of flags that lie in a kernel's own memory. Nothing reads it: advancing it wakes the waiting cores."""

    def advance(self) -> Expr:
        """Add 1 to this core's, and give the result."""
        counter = _of_block(SUBCORE, self.value)
        total = wide(load(counter) + 1)
        if self in (Tally.BARRIERS, Tally.VECTOR_BARRIERS):
            FlagIds.of_core().reserve_for_barriers()
        if self is Tally.BARRIERS and level() != "off":
            for vector in _partners():
                _link(vector).leave_note(backlogs.BARRIER, total)
        emit(Signal(counter, total))
        return total

    def of(self, block: Value, subcore: Value) -> Expr:
        """That of a core, which must exist."""
        return observe(_word(this_core().kernel_type, block, subcore, self.value))


def _flag(flag_id: Integer) -> Expr:
    """The id as the core keeps it: its low bits."""
    on_chips("a cross-core flag", 2201, 3510)
    core, given = this_core(), wide(flag_id)
    second_set = (
        (given >= FLAG_IDS) & (given <= FLAG_IDS + 10) & (core.side == "cube" and core.chip.arch == 3510)
    )
    require(
        ((given >= 0) & (given < FLAG_IDS)) | second_set,
        "flag-id-misuse",
        lambda number: f"`flag_id` is {number}, and must be from 0 to {FLAG_IDS - 1}.",
        given,
    )
    return wide(where(second_set, given, given & (FLAG_IDS - 1)))


@instruction("S")
def cross_core_set_flag(flag_id: Integer, mode_id: Constant, pipe: PipeID) -> None:
    """Mode 0: among all cores of this side. 1: between a block's vector cores.

    2: between its cube core and both of those. 4: between the cube core and one of them; the cube
    core knows the second's flags by ids that are 16 higher.
    """
    core = this_core()
    if mode_id not in _SETS or (mode_id == 4 and core.chip.arch != 3510):
        raise Refusal("param-range", f"`mode_id` is {mode_id}; it can be 0, 1, 2 or, on dav-3510, 4.")
    if mode_id:
        core.sides_used |= {"cube", "vector"}
        if not all(core.kernel_type.cores.values()):
            raise Refusal("param-range", f"mode {mode_id} needs a mixed kernel, not {core.kernel_type.name}.")
    flag = _flag(flag_id)
    highest = 10 if mode_id == 4 else FLAG_IDS - 1
    require(
        ((flag & (FLAG_IDS - 1)) <= highest) & ((flag < FLAG_IDS) | (mode_id == 4)),
        "flag-id-misuse",
        lambda number: f"`flag_id` is {number}, and in mode {mode_id} must be from 0 to {highest}.",
        flag,
    )
    if mode_id != 4:
        FlagIds.of_core().use(flag)
    if level() != "off":
        _check_backlog(flag if mode_id == 4 else wide(flag & (FLAG_IDS - 1)), mode_id)
    counter = _of_block(SUBCORE, _SETS[mode_id] + (flag if mode_id == 4 else flag & (FLAG_IDS - 1)))
    emit(Signal(counter, load(counter) + 1))
    release(pipe.value, _OTHER_CORES)
    announce(Event(Act.SET_FLAG, mode_id, pipe.value), flag)


@instruction("S")
def cross_core_wait_flag(flag_id: Integer, mode_id: Constant = 0, pipe: PipeID = PipeID.PIPE_S) -> None:
    """Wait for a flag with this id, in whichever mode it was set."""
    flag, side = _flag(flag_id), this_core().side
    if mode_id != 4:
        FlagIds.of_core().use(flag)
    used = _of_block(SUBCORE, _USED + flag)
    wanted = wide(load(used) + 1)
    wait_until(
        lambda: _releases(flag) >= wanted,
        lambda number: (
            f"This {side} core waits for cross-core flag {number}, and no core that could set it is running; "
            "every core that takes part must set it once for each wait."
        ),
        flag,
    )
    store((), (used, wanted))
    acquire(_OTHER_CORES, "S")
    announce(Event(Act.WAIT_FLAG), flag)


def _own(word: Value) -> Expr:
    return load(_of_block(SUBCORE, word))


def _partners() -> list[Expr]:
    """The vector cores at the links that this core is an end of."""
    core = this_core()
    if not all(core.kernel_type.cores.values()):
        return []
    return (
        [core.sub_block]
        if core.side == "vector"
        else list(map(wide, range(core.kernel_type.cores["vector"])))
    )


def _link(vector: Expr) -> backlogs.Link:
    def waits() -> Expr:
        """Modes 0 and 1 have a wait for each of the core's own sets."""
        used, among_all, among_two = (
            load(replace(_of_block(SUBCORE, row), strides=(ONE,))) for row in (_USED, _SETS[0], _SETS[1])
        )
        return where(Lane(0) < FLAG_IDS, used - among_all - among_two, used * vector)

    return backlogs.Link(vector, waits, _own(Tally.BARRIERS.value))


def _check_backlog(flag: Expr, mode: int) -> None:
    """Before a set. In modes 0 and 1 it counts towards the core's own counter, whatever the others do."""
    is_cube, low = this_core().side == "cube", wide(flag & (FLAG_IDS - 1))
    if mode < 2:
        backlog = _own(_SETS[0] + low) + _own(_SETS[1] + low) + 1 - _own(_USED + low)
        backlogs.require_room(wide(backlog), flag, "this core")
        return

    def towards(vector: Expr) -> None:
        # The cube core has counters of its own for the second vector core's sets in mode 4.
        to_both, to_one = _own(_SETS[2] + low), _own(_SETS[4] + low + vector * (FLAG_IDS * is_cube))
        if is_cube:
            counter, earlier = low, to_both + to_one
        elif mode == 2:
            counter, earlier = low, to_both + where(vector == 0, to_one, 0)
        else:
            counter, earlier = wide(low + vector * FLAG_IDS), to_one + where(vector == 0, to_both, 0)
        link, number = _link(vector), wide(earlier + 1)
        taken = choose(number > backlogs.MAX_BACKLOG, lambda: wide(link.taken(counter)), lambda: ZERO)
        backlogs.require_room(wide(number - taken), flag, "a vector core" if is_cube else "the cube core")
        branch(number - taken <= backlogs.MAX_BACKLOG, lambda: link.leave_note(counter, number))

    for vector in [wide(flag // FLAG_IDS)] if is_cube and mode == 4 else _partners():
        towards(vector)


def _releases(flag: Expr) -> Expr:
    """How many waits for a flag the sets so far allow this core."""
    core, low = this_core(), wide(flag & (FLAG_IDS - 1))
    cube_cores, vector_cores = core.kernel_type.cores.values()
    vectors = range(cube_cores, cube_cores + vector_cores)

    def least(subcores: range, mode: int) -> Expr:
        return reduce(minimum, (observe(_of_block(each, _SETS[mode] + low)) for each in subcores))

    total = _releases_of_all(range(cube_cores) if core.side == "cube" else vectors, low)
    if cube_cores and core.side == "vector":
        paired = observe(_of_block(0, _SETS[4] + core.sub_block * FLAG_IDS + low))
        return total + least(vectors, 1) + least(range(1), 2) + paired
    if vector_cores and core.side == "cube":
        paired = observe(_of_block(minimum(1 + flag // FLAG_IDS, vector_cores), _SETS[4] + low))
        return where(flag < FLAG_IDS, total + least(vectors, 2) + paired, paired * (vector_cores - 1))
    return total


def _releases_of_all(subcores: range, flag: Expr) -> Expr:
    builder, core, key = current(), this_core(), (object(), "least")
    own = load(_of_block(SUBCORE, flag))

    def include(block: Expr, _: Junction) -> None:
        theirs = [observe(_word(core.kernel_type, block, each, flag)) for each in subcores]
        builder.set(key, wide(reduce(minimum, theirs, builder.get(key))))

    def least_of_all() -> Expr:
        builder.set(key, own)
        count(ZERO, core.blocks, ONE, include, "block")
        least: Expr = builder.get(key)
        return least

    return wide(choose(own > 0, least_of_all, lambda: ZERO))


class Waves:
    """Keeps a slot's cube and vector cores on one block, because they share its L1."""

    def __init__(self, block: Expr, kernel_type: KernelType) -> None:
        self.block, self.kernel_type = block, kernel_type

    def _await(self, block: Expr, subcore: int) -> None:
        counter = _word(self.kernel_type, block, subcore, _WAVE)
        wait_until(lambda: observe(counter) > 0, "The block before this one never ends.")

    def _announce(self) -> None:
        emit(Signal(_word(self.kernel_type, self.block, SUBCORE, _WAVE), ONE))

    @contextmanager
    def cube_starting(self) -> Iterator[None]:
        previous = wide(self.block - cast(SLOTS, int64))

        def await_previous() -> None:
            for each in range(self.kernel_type.cores["vector"]):
                self._await(previous, 1 + each)

        branch(previous >= 0, await_previous)
        yield
        self._announce()

    @contextmanager
    def vector_running(self) -> Iterator[None]:
        self._await(self.block, 0)
        yield
        self._announce()
