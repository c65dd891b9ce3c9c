"""Where a core is in its launch, and what its chip is like."""

from __future__ import annotations

from ...chips import BLOCK, VECTOR
from ...dtypes import int64, uint32
from ...ir.access import ZERO
from ...ir.arithmetic import const
from ...ir.builder import current, stateful
from ...ir.expr import Expr
from ..core import CoreState, this_core
from ..define import checked, instruction, must_use, wide
from ..signatures import Integer
from ..status import no_effect
from .atomics import AtomicMode

__all__ = [
    "ascend_is_aic",
    "ascend_is_aiv",
    "get_arch_version",
    "get_block_idx",
    "get_block_num",
    "get_data_block_size_in_bytes",
    "get_npu_arch",
    "get_program_counter",
    "get_runtime_ub_size",
    "get_sub_block_idx",
    "get_sub_block_num",
    "get_system_cycle",
    "get_task_ratio",
    "get_ub_size_in_bytes",
    "get_vec_len",
    "init_soc_state",
]


def get_block_idx() -> Expr:
    """In a mixed kernel, each vector core has an index of its own."""
    return this_core().block * get_task_ratio() + get_sub_block_idx()


def get_block_num() -> Expr:
    return this_core().blocks


def get_sub_block_idx() -> Expr:
    return this_core().sub_block


def get_sub_block_num() -> int:
    """How many cores of this one's side a block has."""
    return this_core().kernel_type.cores[this_core().side]


get_task_ratio = get_sub_block_num


def ascend_is_aic() -> bool:
    this_core().asked_side = True
    return this_core().side == "cube"


def ascend_is_aiv() -> bool:
    return not ascend_is_aic()


def get_npu_arch() -> int:
    """Ascend C's `__NPU_ARCH__`: 2002, 2201 or 3510."""
    return this_core().chip.arch


@checked
def get_arch_version(core_version: Integer = 0) -> Expr:
    """The architecture's number read as hexadecimal. It is returned, since Python cannot set an argument."""
    return must_use(const(int(str(get_npu_arch()), 16), uint32))


@no_effect("there is no machine code, so it gives the line number of the call")
def get_program_counter() -> Expr:
    return const(current().location.lineno, int64)


@stateful
class _Clock(CoreState):
    readings: Expr = ZERO


@no_effect("no time is simulated, so it counts this core's calls of it")
def get_system_cycle() -> Expr:
    """It always rises, so that a loop which waits for it ends."""
    clock = _Clock.of_core()
    clock.readings = wide(clock.readings + 1)
    return clock.readings


def get_vec_len() -> int:
    """Bytes in a vector register; 0 on chips that have none."""
    return VECTOR if this_core().chip.arch == 3510 else 0


def get_ub_size_in_bytes() -> int:
    """0 on chips that cannot say."""
    chip = this_core().chip
    return chip.memories["UB"] if chip.arch == 3510 else 0


get_runtime_ub_size = get_ub_size_in_bytes


def get_data_block_size_in_bytes() -> int:
    return BLOCK


@instruction("S")
def init_soc_state() -> None:
    """Put the atomic mode, the vector mask and the loop modes back as they start; on dav-2002, the first."""
    for state in this_core().states.values() if this_core().chip.arch != 2002 else [AtomicMode.of_core()]:
        state.initialise()
