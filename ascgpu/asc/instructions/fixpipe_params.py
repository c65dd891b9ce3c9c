"""The modes and parameters of a copy out of L0C."""

from __future__ import annotations

import enum

from ...dtypes import DType, bfloat16, float16, float32, int8, int32, uint8, uint16, uint32, uint64
from ...ir.builder import stateful
from ..descriptors import Descriptor, bits
from ..signatures import Integer

__all__ = [
    "DataCopyCO12DstParams",
    "FixpipeConfig",
    "FixpipeParamsArch3510",
    "FixpipeParamsV220",
    "QuantModes",
]

_B8 = (int8, uint8)


class QuantModes(enum.Enum):
    """The type in L0C, the types in GM, and whether there is one scale word or one for each column."""

    NoQuant = (None, (), None)
    F322F16 = (float32, (float16,), None)
    F322BF16 = (float32, (bfloat16,), None)
    DEQF16 = (int32, (float16,), "scalar")
    VDEQF16 = (int32, (float16,), "vector")
    QF322B8_PRE = (float32, _B8, "scalar")
    VQF322B8_PRE = (float32, _B8, "vector")
    REQ8 = (int32, _B8, "scalar")
    VREQ8 = (int32, _B8, "vector")

    def __init__(self, source: DType | None, targets: tuple[DType, ...], words: str | None) -> None:
        self.source, self.targets, self.words = source, targets, words


class FixpipeConfig(enum.Enum):
    cfg_nz = enum.auto()
    cfg_row_major = enum.auto()


@stateful
class DataCopyCO12DstParams(Descriptor):
    """`src_stride` counts rows of 16. `dst_stride` counts elements with `nz2nd_en`, and else blocks."""

    n_size: Integer = bits(uint16, high=4095)
    m_size: Integer = bits(uint16)
    dst_stride: Integer = bits(uint32, low=1)
    src_stride: Integer = bits(uint16)
    quant_pre: QuantModes = QuantModes.NoQuant
    relu_pre: Integer = bits(uint8, high=1)
    channel_split: Integer = bits(uint8)
    nz2nd_en: Integer = bits(uint8)


@stateful
class FixpipeParamsV220(Descriptor):
    """As `DataCopyCO12DstParams`, but `src_stride` is first, and it has the scale and the matrices."""

    n_size: Integer = bits(uint16, high=4095)
    m_size: Integer = bits(uint16)
    src_stride: Integer = bits(uint16)
    dst_stride: Integer = bits(uint32, low=1)
    quant_pre: QuantModes = QuantModes.NoQuant
    deq_scalar: Integer = bits(uint64)
    nd_num: Integer = bits(uint16, 1)
    src_nd_stride: Integer = bits(uint16, high=512)
    dst_nd_stride: Integer = bits(uint16)
    relu_en: Integer = bits(uint8, high=1)
    unit_flag: Integer = bits(uint8, high=3)
    is_channel_split: Integer = bits(uint8)


@stateful
class FixpipeParamsArch3510(FixpipeParamsV220):
    """On dav-3510. `dst_stride` always counts elements, and `src_nd_stride` counts 16."""

    src_nd_stride: Integer = bits(uint16)
    dst_nd_stride: Integer = bits(uint32)
