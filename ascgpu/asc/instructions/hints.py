"""Calls that change no result here, and the names that are left out."""

from __future__ import annotations

import enum

from ...check.sharing.events import LINE, Act, Event, announce
from ...dtypes import int64, uint32
from ...ir.access import ZERO
from ...ir.expr import Expr
from ..define import Refusal, fit, forms, instruction, on_chips, wide, within
from ..signatures import Integer
from ..status import no_effect, refused, status_of
from ..tensors import GlobalTensor, Tensor

__all__ = [
    "AippChannelPaddingParams",
    "AippColorSpaceConvParams",
    "AippDataTypeConvParams",
    "AippInputFormat",
    "AippPaddingParams",
    "AippParams",
    "AippSingleLineParams",
    "AippSwapParams",
    "CacheLine",
    "DcciDst",
    "LoadImageToLocalParams",
    "MemDsbT",
    "data_cache_clean_and_invalid",
    "data_cache_preload",
    "data_sync_barrier",
    "get_hccl_context",
    "get_icache_preload_status",
    "icache_preload",
    "inline",
    "load_image_to_local",
    "metrics_prof_start",
    "metrics_prof_stop",
    "print_time_stamp",
    "set_aipp_functions",
    "set_hccl_context",
]


class CacheLine(enum.IntEnum):
    SINGLE_CACHE_LINE = 0
    ENTIRE_DATA_CACHE = 1


class DcciDst(enum.IntEnum):
    CACHELINE_ALL = 0
    CACHELINE_UB = 1
    CACHELINE_OUT = 2
    CACHELINE_ATOMIC = 3


class MemDsbT(enum.IntEnum):
    ALL = 0
    DDR = 1
    UB = 2
    SEQ = 3


_no_cache = no_effect("no cache is simulated")
_no_timing = no_effect("no time is simulated")


def _flush_to(entire_type: CacheLine, dcci_dst: DcciDst, dst: Tensor) -> None:
    """Write the scalar unit's cache back, and empty it."""
    if dcci_dst is DcciDst.CACHELINE_UB:
        raise Refusal("param-range", "CACHELINE_UB is reserved.")
    if isinstance(dst, GlobalTensor):
        _flush(entire_type, dst)
    elif entire_type is CacheLine.ENTIRE_DATA_CACHE:
        announce(Event(Act.FLUSH_ALL))


def _flush(entire_type: CacheLine, dst: GlobalTensor) -> None:
    if entire_type is CacheLine.ENTIRE_DATA_CACHE:
        announce(Event(Act.FLUSH_ALL))
    else:
        announce(Event(Act.FLUSH_LINE), dst.start & -LINE, dst.region.base)


data_cache_clean_and_invalid = no_effect("no cache is simulated, but `check=full` finds a missing call")(
    forms("data_cache_clean_and_invalid", "S", _flush_to, _flush)
)


@_no_cache
@instruction("S")
def data_cache_preload(src: GlobalTensor, cache_offset: Integer) -> None:
    """Fetch the line at `cache_offset` bytes into the scalar unit's cache."""


@_no_cache
@instruction("S")
def icache_preload(pre_fetch_len: Integer) -> None:
    """Fetch the instructions ahead."""
    within("pre_fetch_len", wide(pre_fetch_len), 0, int64.limits[1])


@no_effect("no cache is simulated, so it is always 0, idle")
def get_icache_preload_status() -> Expr:
    return ZERO


@no_effect("a core's accesses already take effect in program order")
@instruction("S")
def data_sync_barrier(arg0: MemDsbT) -> None:
    """Wait for the earlier accesses to a memory."""
    on_chips("this barrier", 2201, 3510)
    if arg0 is MemDsbT.SEQ:
        raise Refusal("param-range", "MemDsbT.SEQ is reserved.")


@_no_timing
@instruction("S")
def metrics_prof_start() -> None:
    """Start the part that a profiler measures."""


@_no_timing
@instruction("S")
def metrics_prof_stop() -> None:
    """End the part that a profiler measures."""


@_no_timing
@instruction("S")
def print_time_stamp(desc_id: Integer) -> None:
    """On a chip, print the cycle count under a label."""
    fit("desc_id", desc_id, uint32)


_NO_AIPP = "the image preprocessing unit (AIPP) is not simulated"
_NO_HCCL = "communication between cards (HCCL) is not simulated"

set_aipp_functions = refused("set_aipp_functions", _NO_AIPP)
load_image_to_local = refused("load_image_to_local", _NO_AIPP)
LoadImageToLocalParams = refused("LoadImageToLocalParams", _NO_AIPP)
AippParams = refused("AippParams", _NO_AIPP)
AippChannelPaddingParams = refused("AippChannelPaddingParams", _NO_AIPP)
AippColorSpaceConvParams = refused("AippColorSpaceConvParams", _NO_AIPP)
AippDataTypeConvParams = refused("AippDataTypeConvParams", _NO_AIPP)
AippPaddingParams = refused("AippPaddingParams", _NO_AIPP)
AippSingleLineParams = refused("AippSingleLineParams", _NO_AIPP)
AippSwapParams = refused("AippSwapParams", _NO_AIPP)
get_hccl_context = refused("get_hccl_context", _NO_HCCL)
set_hccl_context = refused("set_hccl_context", _NO_HCCL)
inline = refused("inline", "it pastes in Ascend C source, and kernels are not compiled as that here")


class _RefusedEnum:
    """Naming one of its members is refused as well."""

    def __init__(self, name: str, reason: str) -> None:
        self._refuse = refused(name, reason)
        self.__status__ = status_of(self._refuse)

    def __call__(self, *args: object) -> None:
        self._refuse()

    def __getattr__(self, member: str) -> None:
        if not member.isupper():
            raise AttributeError(member)
        self._refuse()


AippInputFormat = _RefusedEnum("AippInputFormat", _NO_AIPP)
