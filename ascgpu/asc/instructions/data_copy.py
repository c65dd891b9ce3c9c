"""`data_copy`, which moves whole blocks."""

from __future__ import annotations

from ...check.require import require
from ...chips import BLOCK
from ...dtypes import uint16, uint32
from ...ir.builder import stateful
from ..define import fit, forms, same_dtype
from ..descriptors import Descriptor, bits
from ..signatures import Integer
from ..tensors import Tensor
from .transfer import Axis, take_path, transfer


@stateful
class DataCopyParams(Descriptor):
    """`block_count` pieces of `block_len` blocks. The strides are gaps between pieces, in blocks."""

    block_count: Integer = bits(uint16, 1, high=4095)
    block_len: Integer = bits(uint16)
    src_stride: Integer = bits(uint16)
    dst_stride: Integer = bits(uint16)


def _by_count(dst: Tensor, src: Tensor, count: Integer) -> None:
    """Copy `count` elements, rounded down to whole 32-byte blocks."""
    take_path(dst, src)
    size = same_dtype(dst=dst, src=src).size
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
    transfer(dst, src, Axis(nbytes & -BLOCK, 1, 1), whole_blocks=True)


def _by_pieces(dst: Tensor, src: Tensor, repeat_params: DataCopyParams) -> None:
    """Copy equal pieces, with a gap between them on each side."""
    same_dtype(dst=dst, src=src)
    take_path(dst, src)
    params = repeat_params.read()
    piece = params.block_len * BLOCK
    pieces = Axis(params.block_count, piece + params.dst_stride * BLOCK, piece + params.src_stride * BLOCK)
    transfer(dst, src, pieces, Axis(piece, 1, 1), whole_blocks=True)


data_copy = forms("data_copy", None, _by_count, _by_pieces)
