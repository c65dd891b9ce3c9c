"""The modes and parameters of a copy out of L0C."""

from __future__ import annotations

import enum
from dataclasses import dataclass
from typing import ClassVar, Self

from ...dtypes import DType, bfloat16, float16, float32, int8, int32, uint8, uint16, uint32, uint64
from ...ir.builder import stateful
from ..descriptors import Descriptor, bits
from ..signatures import Integer, check_argument

__all__ = [
    "CO2Layout",
    "DataCopyCO12DstParams",
    "FixpipeConfig",
    "FixpipeParamsArch3510",
    "FixpipeParamsV220",
    "QuantModes",
]

_B8 = (int8, uint8)


class QuantModes(enum.IntEnum):
    """Each has a type in L0C, its types in GM, and either one scale word or one for each column."""

    source: DType | None
    targets: tuple[DType, ...]
    words: str | None

    NoQuant = (0, None, (), None)
    F322F16 = (1, float32, (float16,), None)
    F322BF16 = (2, float32, (bfloat16,), None)
    DEQF16 = (3, int32, (float16,), "scalar")
    VDEQF16 = (4, int32, (float16,), "vector")
    QF322B8_PRE = (5, float32, _B8, "scalar")
    VQF322B8_PRE = (6, float32, _B8, "vector")
    REQ8 = (7, int32, _B8, "scalar")
    VREQ8 = (8, int32, _B8, "vector")

    def __new__(
        cls, number: int, source: DType | None, targets: tuple[DType, ...], words: str | None
    ) -> Self:
        mode = int.__new__(cls, number)
        mode._value_, mode.source, mode.targets, mode.words = number, source, targets, words
        return mode


class CO2Layout(enum.IntEnum):
    NZ = 0
    ROW_MAJOR = 1
    COLUMN_MAJOR = 2


@dataclass(frozen=True)
class FixpipeConfig:
    """The layout in GM. `cfg_nz` and `cfg_row_major` are ready-made, and may be written as calls."""

    layout: CO2Layout
    cfg_nz: ClassVar[FixpipeConfig]
    cfg_row_major: ClassVar[FixpipeConfig]

    def __post_init__(self) -> None:
        check_argument("layout", self.layout, CO2Layout)

    def __call__(self) -> Self:
        return self


FixpipeConfig.cfg_nz = FixpipeConfig(CO2Layout.NZ)
FixpipeConfig.cfg_row_major = FixpipeConfig(CO2Layout.ROW_MAJOR)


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
    """On dav-3510. `dst_stride` always counts elements, and `src_nd_stride` counts 16.

    A column-major copy takes every `src_nz_c0_stride`th row of the source.
    """

    src_nd_stride: Integer = bits(uint16)
    dst_nd_stride: Integer = bits(uint32)
    src_nz_c0_stride: Integer = bits(uint16, 1, low=1)
