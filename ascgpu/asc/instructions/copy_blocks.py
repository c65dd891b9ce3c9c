"""The forms of `data_copy` that move whole blocks as they are."""

from __future__ import annotations

from ...check.require import require
from ...chips import BLOCK
from ...dtypes import float32, int32, uint16, uint32, uint64
from ...ir.builder import stateful
from ..define import fit, same_dtype, supported
from ..descriptors import Descriptor, bits
from ..signatures import Integer
from ..tensors import Tensor
from .copy_bias import to_bias_table
from .loop_mode import in_loop_mode
from .transfer import Axis, require_apart, take_path, transfer

__all__ = ["DataCopyParams"]

_PLAIN = ("GM UB", "UB GM", "UB UB", "GM L1", "L1 GM", "UB L1")
_SCALES = 128
"""Bytes in a unit of the fixpipe buffer."""


@stateful
class DataCopyParams(Descriptor):
    """`block_count` pieces of `block_len` blocks. The strides are gaps between pieces, in blocks."""

    block_count: Integer = bits(uint16, 1, high=4095)
    block_len: Integer = bits(uint16)
    src_stride: Integer = bits(uint16)
    dst_stride: Integer = bits(uint16)


def by_count(dst: Tensor, src: Tensor, count: Integer) -> None:
    """Copy `count` elements, rounded down to whole 32-byte blocks."""
    path = take_path(dst, src, *_PLAIN, "L1 BIAS")
    size = same_dtype(dst=dst, src=src).size
    if path == "L1 BIAS":
        supported(dst.dtype, (int32, float32))
    nbytes = fit("count", count, uint32) * size
    require(
        nbytes & (BLOCK - 1) == 0,
        "copy-length-truncated",
        lambda asked: (
            f"Only {asked // BLOCK * BLOCK // size} of the {asked // size} elements are copied, "
            f"because data_copy moves whole {BLOCK}-byte blocks; use data_copy_pad for the rest."
        ),
        nbytes,
    )
    _copy(path, dst, src, Axis(nbytes & -BLOCK))


def by_pieces(dst: Tensor, src: Tensor, repeat_params: DataCopyParams) -> None:
    """Copy equal pieces, with a gap between them on each side.

    Into the fixpipe buffer, `block_len` and `dst_stride` count 128 bytes, and strides are start to start.
    """
    path, params = take_path(dst, src, *_PLAIN, "L1 FIXBUF", "L1 BIAS"), repeat_params.read()
    if path == "L1 BIAS":
        to_bias_table(dst, src, params.block_count, params.block_len, params.src_stride, params.dst_stride)
        return
    same_dtype(dst=dst, src=src)
    if path == "L1 FIXBUF":
        supported(dst.dtype, (uint64,))
        require_apart("dst_stride", params.block_count, params.dst_stride, params.block_len)
        pieces = Axis(params.block_count, params.dst_stride * _SCALES, params.src_stride * BLOCK)
        transfer(dst, src, pieces, Axis(params.block_len * _SCALES))
    else:
        piece = params.block_len * BLOCK
        pieces = Axis(
            params.block_count, piece + params.dst_stride * BLOCK, piece + params.src_stride * BLOCK
        )
        _copy(path, dst, src, pieces, Axis(piece))


def _copy(path: str, dst: Tensor, src: Tensor, *axes: Axis) -> None:
    in_loop_mode(path, dst, src, lambda dst, src: transfer(dst, src, *axes, whole_blocks=True))
