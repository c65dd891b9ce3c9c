"""Barriers and handshakes between cores.

The software barrier and `ib_set` and `ib_wait` keep their flags in the kernel's own workspace, as on a chip.
They reach it by atomic maps, which order the cores' other effects too.
"""

from __future__ import annotations

from collections.abc import Callable

from ...check.kinds import Severity
from ...check.ordering import ALL
from ...check.require import require, wait_until
from ...check.sharing.events import Act, Event, announce
from ...chips import BLOCK
from ...dtypes import int32, int64
from ...ir.access import ONE, ZERO
from ...ir.arithmetic import cast, const, maximum, minimum, where
from ...ir.builder import load, reduce, stateful, store
from ...ir.control import branch, count
from ...ir.expr import SLOTS, Expr, Lane, Value
from ..core import CoreState, this_core
from ..define import Refusal, fit, forms, in_memory, instruction, on_chips, runs_on, supported, wide, within
from ..signatures import Flag, Integer
from ..tensors import GlobalTensor, LocalTensor, Tensor
from .cross_core import Tally
from .system import get_block_idx, get_task_ratio

__all__ = [
    "ib_set",
    "ib_wait",
    "init_determine_compute_workspace",
    "notify_next_block",
    "sync_all",
    "wait_pre_block",
]

_WORDS = BLOCK // int32.size
"""A flag is the first of a block of words."""


@stateful
class _SoftwareBarriers(CoreState):
    reached: Expr = ZERO


def _require_resident() -> None:
    require(
        this_core().blocks <= cast(SLOTS, int64),
        "deadlock",
        lambda blocks, slots: (
            f"The launch has {blocks} blocks and the chip runs {slots} at once, so they cannot all meet."
        ),
        *(this_core().blocks, SLOTS),
    )


def _vector_cores() -> Expr:
    return wide(this_core().blocks * get_task_ratio())


def _in_hardware(is_aiv_only: Flag = True) -> None:
    """Wait for every vector core of the launch; unless `is_aiv_only`, for every cube core too."""
    on_chips("the hardware form", 2201, 3510)
    core = this_core()
    cube_cores, tally = (
        core.kernel_type.cores["cube"],
        Tally.VECTOR_BARRIERS if is_aiv_only else Tally.BARRIERS,
    )
    if is_aiv_only:
        runs_on("vector")
    elif not cube_cores:
        raise Refusal(
            "deadlock", "this waits for cube cores, and the kernel has none; leave is_aiv_only True."
        )
    _require_resident()
    reached = tally.advance()

    def await_block(block: Expr, _: object) -> None:
        def await_core(subcore: int) -> None:
            wait_until(
                lambda: tally.of(block, subcore) >= reached,
                lambda late: f"A core of block {late} never reaches this barrier.",
                block,
            )

        for subcore in range(cube_cores if is_aiv_only else 0, core.kernel_type.core_count):
            await_core(subcore)

    count(ZERO, core.blocks, ONE, await_block, "block")
    announce(Event(Act.BARRIER_OF_VECTOR_CORES if is_aiv_only else Act.BARRIER_OF_ALL))


def _check_workspaces(gm: GlobalTensor, gm_blocks: Value, ub: LocalTensor, ub_blocks: Value) -> None:
    in_memory("UB", ub_workspace=ub)
    _require_resident()
    _require_room("gm_workspace", gm, wide(gm_blocks) * BLOCK, "gm-out-of-bounds")
    _require_room("ub_workspace", ub, wide(ub_blocks) * BLOCK, "local-out-of-bounds")


def _require_room(name: str, workspace: Tensor, nbytes: Expr, kind: str) -> None:
    """It is fatal at every level, because a core could poll a clipped flag for ever."""
    supported(workspace.dtype, (int32,))
    end = minimum(workspace.end, workspace.region.size)
    room = wide(where(workspace.start >= maximum(workspace.low, 0), maximum(end - workspace.start, 0), 0))
    require(
        (nbytes > 0) & (nbytes <= room),
        kind,
        lambda needed, given: f"`{name}` needs {needed} bytes, and has {given}.",
        *(nbytes, room),
        severity=Severity.FATAL,
    )


def _exchange(gm: GlobalTensor, ub: LocalTensor, number: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """Change one flag in a single step, and give what it was."""
    flag = gm.access("gm_workspace", [1], at=number * BLOCK)
    before = load(flag)
    after = where(Lane(0) == 0, change(before), before)
    store([_WORDS], (ub.access("ub_workspace", [1]), before), (flag, after), atomic=True)
    return load(ub.access("ub_workspace"))


def _in_software(
    gm_workspace: GlobalTensor, ub_workspace: LocalTensor, used_cores: Integer = 0, is_aiv_only: Flag = True
) -> None:
    """Wait for the first `used_cores` vector cores, or for all. A core's flag counts its arrivals."""
    gm, ub, state = gm_workspace, ub_workspace, _SoftwareBarriers.of_core()
    if not is_aiv_only:
        raise Refusal("param-range", "the software form is for vector cores only; leave is_aiv_only True.")
    runs_on("vector")
    used, own = fit("used_cores", used_cores, int32), wide(get_block_idx())
    within("used_cores", used, 0, _vector_cores())
    cores = wide(where(used > 0, used, _vector_cores()))
    _check_workspaces(gm, maximum(cores, own + 1), ub, cores)
    earlier = _exchange(gm, ub, own, lambda flag: flag)
    require(
        (earlier >= 0) & (wide(earlier) <= state.reached),
        "flag-double-set",
        lambda held: f"This core's flag in `gm_workspace` is {held}; zero the workspace before each launch.",
        earlier,
    )
    state.reached, wanted = wide(state.reached + 1), earlier + 1

    def all_arrived() -> Expr:
        # The flag is raised at each look, because a later core may have zeroed the whole workspace.
        branch(_exchange(gm, ub, own, lambda flag: maximum(flag, wanted)) < wanted, Tally.CHANGES.advance)
        flags = load(gm.access("gm_workspace", [1]))
        store([cores * _WORDS], (ub.access("ub_workspace", [1]), flags), atomic=True)
        return ~reduce("any", [cores], load(ub.access("ub_workspace", [_WORDS])) < wanted)

    wait_until(
        all_arrived, lambda cores: f"One of the first {cores} cores never reaches this barrier.", cores
    )
    announce(Event(Act.SOFTWARE_BARRIER), gm.start, gm.region.base, cores)


sync_all = forms("sync_all", ALL, _in_hardware, _in_software)


def _flip(
    gm: GlobalTensor, ub: LocalTensor, block_idx: Integer, event_id: Integer, is_aiv_only: bool, to: int
) -> None:
    """Wait for a flag to be the opposite of `to`, and make it `to`."""
    runs_on("vector")
    cores = wide(this_core().blocks * (1 if is_aiv_only else 2))
    block, event = fit("block_idx", block_idx, int32), fit("event_id", event_id, int32)
    within("block_idx", block, 0, cores - 1)
    within("event_id", event, 0, int32.limits[1])
    number = wide(event * cores + block)
    _check_workspaces(gm, number + 1, ub, 1)
    lack = "is not 0: no ib_wait takes it, or the workspace was not zeroed" if to else "gets no ib_set"
    wait_until(
        lambda: _exchange(gm, ub, number, lambda flag: where(flag == 1 - to, to, flag)) == 1 - to,
        lambda block, event: f"The flag of block {block} and event {event} {lack}.",
        *(block, event),
    )
    Tally.CHANGES.advance()
    announce(Event(Act.IB_SET if to else Act.IB_WAIT), gm.start + number * BLOCK, gm.region.base)


@instruction(ALL)
def ib_set(
    gm_workspace: GlobalTensor,
    ub_workspace: LocalTensor,
    block_idx: Integer,
    event_id: Integer,
    is_aiv_only: Flag = True,
) -> None:
    """Raise a flag, once its last raising has been waited for."""
    _flip(gm_workspace, ub_workspace, block_idx, event_id, is_aiv_only, to=1)


@instruction(ALL)
def ib_wait(
    gm_workspace: GlobalTensor,
    ub_workspace: LocalTensor,
    block_idx: Integer,
    event_id: Integer,
    is_aiv_only: Flag = True,
) -> None:
    """Wait for a flag, and lower it."""
    _flip(gm_workspace, ub_workspace, block_idx, event_id, is_aiv_only, to=0)


def _use_turn_workspaces(gm: GlobalTensor, ub: LocalTensor) -> None:
    """Turns are counted elsewhere, since these need not start as zeros. What is left in UB means nothing."""
    runs_on("vector")
    cores = _vector_cores()
    _check_workspaces(gm, cores, ub, cores + 1)
    store([(cores + 1) * _WORDS], (ub.access("ub_workspace", [1]), const(-1, int32)))


def _record_turns(gm: GlobalTensor, turns: Expr) -> None:
    own = gm.access("gm_workspace", [1], at=get_block_idx() * BLOCK)
    store([_WORDS], (own, where(Lane(0) == 0, cast(turns, int32), 0)))


@instruction(ALL)
def init_determine_compute_workspace(gm_workspace: GlobalTensor, ub_workspace: LocalTensor) -> None:
    """Zero this core's flag. PyAsc has no such call, so the two below do not need it."""
    _use_turn_workspaces(gm_workspace, ub_workspace)
    _record_turns(gm_workspace, ZERO)


@instruction(ALL)
def wait_pre_block(gm_workspace: GlobalTensor, ub_workspace: LocalTensor) -> None:
    """Wait for this vector core's turn. Turns go up the cores, and from the last back to the first."""
    _use_turn_workspaces(gm_workspace, ub_workspace)
    own, ratio = wide(get_block_idx()), get_task_ratio()
    previous = wide(where(own > 0, own, _vector_cores()) - 1)
    wanted = wide(Tally.TURNS_BEGUN.advance() - cast(own == 0, int64))
    subcore = this_core().kernel_type.cores["cube"] + previous % ratio
    wait_until(
        lambda: Tally.TURNS_ENDED.of(previous // ratio, subcore) >= wanted,
        lambda core: f"Vector core {core} never calls the notify_next_block that this waits for.",
        previous,
    )
    announce(Event(Act.BEGIN_TURN))


@instruction(ALL)
def notify_next_block(gm_workspace: GlobalTensor, ub_workspace: LocalTensor) -> None:
    """End this core's turn."""
    _use_turn_workspaces(gm_workspace, ub_workspace)
    _record_turns(gm_workspace, Tally.TURNS_ENDED.advance())
    announce(Event(Act.END_TURN))
