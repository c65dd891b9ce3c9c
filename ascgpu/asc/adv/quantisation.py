"""Quantisation."""

from __future__ import annotations

from ...dtypes import float16, float32, int8, uint32
from ...formulas.rounding import convert_rounded
from ...ir.arithmetic import cast, where
from ...ir.builder import let, stateful
from ...ir.expr import Expr
from ..define import instruction, supported, wide, within
from ..descriptors import Descriptor, bits
from ..instructions.repeats import Operand, over_count
from ..signatures import Flag, Integer, Number
from ..tensors import LocalTensor
from .operands import check_temp_buffer, spans

__all__ = ["QuantConfig", "quant"]


@stateful
class QuantConfig(Descriptor):
    """Sizes for the chip's compiler. With a `work_local_size`, in bytes, a `calc_count` replaces `count`.

    The other two counts are for scales and offsets in tensors, and have no bearing on `quant`.
    """

    calc_count: Integer = bits(uint32)
    offset_count: Integer = bits(uint32)
    scale_count: Integer = bits(uint32)
    work_local_size: Integer = bits(uint32)


@instruction("V")
def quant(
    dst: LocalTensor,
    src: LocalTensor,
    scale: Number,
    offset: Number,
    count: Integer | None = None,
    temp_buffer: LocalTensor | None = None,
    reuse_source: Flag = False,
    config: QuantConfig | None = None,
) -> None:
    """`src * scale + offset` as int8: ties go to even, the result saturates, and NaN gives 0.

    As on the chip, the three numbers and each step are rounded to float16 first, even for a float32 `src`.
    """
    supported(dst.dtype, [int8])
    supported(src.dtype, [float16, float32])
    size = wide(src.get_size())
    count = size if count is None else wide(count)
    if config is not None:
        config = config.read()
        fixed, room = wide(config.calc_count), wide(config.work_local_size)
        within("calc_count", fixed, 0, size)
        if temp_buffer is not None:
            within("work_local_size", room, 0, wide(temp_buffer.get_length()))
        count = wide(where((fixed != 0) & (room != 0), fixed, count))
    check_temp_buffer(temp_buffer, *spans(count, dst=dst, src=src))
    factor, term = (let(cast(each, float16)) for each in (scale, offset))

    def lane(x: Expr) -> Expr:
        return convert_rounded(cast(x, float16) * factor + term, int8, saturate=True)

    over_count(lane, [Operand("dst", dst), Operand("src", src)], count, True)
