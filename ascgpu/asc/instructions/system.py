"""Where a core is in its launch, and what its chip is like."""

from __future__ import annotations

from ...chips import BLOCK, VECTOR
from ...ir.expr import Expr
from ..core import this_core
from ..define import instruction
from .atomics import AtomicMode

__all__ = [
    "ascend_is_aic",
    "ascend_is_aiv",
    "get_block_idx",
    "get_block_num",
    "get_data_block_size_in_bytes",
    "get_npu_arch",
    "get_runtime_ub_size",
    "get_sub_block_idx",
    "get_sub_block_num",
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
