"""The strided copy from L1 into the bias table, which can widen 16-bit floats on the way."""

from __future__ import annotations

from ...chips import BLOCK
from ...dtypes import bfloat16, float16, float32, int32
from ...errors import CompileError
from ...ir.arithmetic import cast
from ...ir.builder import load, store
from ..core import this_core
from ..define import multiple_of, supported, wide
from ..signatures import Integer
from ..tensors import Tensor
from .transfer import extents

_SOURCES = {2201: (float16, int32, float32), 3510: (float16, bfloat16, int32, float32)}


def to_bias_table(
    dst: Tensor, src: Tensor, count: Integer, length: Integer, src_gap: Integer, dst_gap: Integer
) -> None:
    """Copy `count` pieces. The source's `length`, and `dst_gap`, count 64 bytes; on dav-3510, 32."""
    supported(src.dtype, _SOURCES)
    if dst.dtype is not (total := int32 if src.dtype is int32 else float32):
        raise CompileError(f"A {src.dtype} bias becomes {total} in the bias table, not {dst.dtype}.")
    unit = BLOCK if this_core().chip.arch == 3510 else 2 * BLOCK
    multiple_of("block_len", wide(length), 2 * BLOCK // unit)
    piece = wide(length) * (unit // src.dtype.size)
    source = src.access("src", [piece + wide(src_gap) * (BLOCK // src.dtype.size), 1], whole_blocks=True)
    target = dst.access("dst", [piece + wide(dst_gap) * (unit // total.size), 1], whole_blocks=True)
    store(extents([count, piece]), (target, cast(load(source), total)))
