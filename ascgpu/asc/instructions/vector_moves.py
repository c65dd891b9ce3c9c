"""Vector instructions that move elements within UB."""

from __future__ import annotations

from ...dtypes import uint16, uint32
from ...ir.access import Load
from ...ir.builder import load, stateful
from ...ir.expr import Expr
from ..define import check_indices, fit, forms, in_memory, instruction, multiple_of, same_dtype, supported
from ..descriptors import Descriptor, bits
from ..signatures import Flag, Integer
from ..tensors import LocalTensor
from .repeats import LaneFunction, Mask, Operand, over_count, over_repeats
from .types import B16_B32, WITH_B64

__all__ = ["CopyRepeatParams", "copy", "gather"]


@stateful
class CopyRepeatParams(Descriptor):
    """Strides in blocks, from start to start: between a repeat's blocks, then between repeats."""

    dst_stride: Integer = bits(uint16)
    src_stride: Integer = bits(uint16)
    dst_repeat_size: Integer = bits(uint16, high=4095)
    src_repeat_size: Integer = bits(uint16, high=4095)


@instruction("V")
def copy(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask,
    repeat_time: Integer,
    repeat_params: CopyRepeatParams,
    is_set_mask: Flag = True,
) -> None:
    """Copy masked repeats. In counter mode the mask counts each repeat's elements, even past 8 blocks."""
    in_memory("UB", dst=dst, src=src)
    supported(same_dtype(dst=dst, src=src), {2201: B16_B32, 3510: WITH_B64})
    params = repeat_params.read()
    operands = [
        Operand("dst", dst, params.dst_stride, params.dst_repeat_size),
        Operand("src", src, params.src_stride, params.src_repeat_size),
    ]
    over_repeats(lambda element: element, operands, mask, repeat_time, is_set_mask, counts_each_repeat=True)


def _picker(dst: LocalTensor, src: LocalTensor, src_offset: LocalTensor, src_base: Integer) -> LaneFunction:
    in_memory("UB", dst=dst, src=src, src_offset=src_offset)
    supported(same_dtype(dst=dst, src=src), {2002: B16_B32, 2201: B16_B32, 3510: WITH_B64})
    check_indices(src_offset=src_offset)
    base, size = fit("src_base", src_base, uint32), src.dtype.size
    multiple_of("src_base", base, size, "misaligned-address")

    def pick(offset: Expr) -> Expr:
        assert isinstance(offset, Load)
        lanes, index = offset.access, offset >> (size.bit_length() - 1)
        return load(src.access("src", [0] * len(lanes.strides), at=base, index=index, mask=lanes.mask))

    return pick


def _gather_count(
    dst: LocalTensor, src: LocalTensor, src_offset: LocalTensor, src_base: Integer, count: Integer
) -> None:
    """`dst[i]` is the element that lies `src_base + src_offset[i]` bytes into `src`."""
    operands = [Operand("dst", dst), Operand("src_offset", src_offset)]
    over_count(_picker(dst, src, src_offset, src_base), operands, count, True)


def _gather_repeats(
    dst: LocalTensor,
    src: LocalTensor,
    src_offset: LocalTensor,
    src_base: Integer,
    mask: Mask,
    repeat_times: Integer,
    dst_rep_stride: Integer,
) -> None:
    pick, stride = _picker(dst, src, src_offset, src_base), fit("dst_rep_stride", dst_rep_stride, uint16)
    offsets = Operand("src_offset", src_offset, 1, 8 * uint32.size // dst.dtype.size, follows=True)
    over_repeats(pick, [Operand("dst", dst, 1, stride), offsets], mask, repeat_times, True)


gather = forms("gather", "V", _gather_count, _gather_repeats)
