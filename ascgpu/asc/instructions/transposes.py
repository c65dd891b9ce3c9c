"""Transposes within UB."""

from __future__ import annotations

import enum

from ...chips import BLOCK
from ...dtypes import CODES, float16, int16, uint8, uint16
from ...ir.arithmetic import all_ones, where
from ...ir.builder import stateful, store
from ..core import this_core
from ..define import Refusal, forms, in_memory, multiple_of, same_dtype, supported, wide, within
from ..descriptors import Descriptor, bits
from ..signatures import Integer, check_argument
from ..tensors import LocalTensor
from .block_lists import TRANSPOSABLE, TransDataTo5HDParams, trans_data_to_5hd
from .placement import require_separate
from .transfer import Axis, element_of, transfer
from .types import COMMON

__all__ = ["TransDataTo5HDParams", "TransposeParamsExt", "TransposeType", "trans_data_to_5hd", "transpose"]

_SIDE = 16
_B16 = (int16, uint16, float16)


class TransposeType(enum.IntEnum):
    """`transpose` takes the first and the last three."""

    TRANSPOSE_TYPE_NONE = 0
    TRANSPOSE_NZ2ND_0213 = 1
    TRANSPOSE_NZ2NZ_0213 = 2
    TRANSPOSE_NZ2NZ_012_WITH_N = 3
    TRANSPOSE_NZ2ND_012_WITH_N = 4
    TRANSPOSE_NZ2ND_012_WITHOUT_N = 5
    TRANSPOSE_NZ2NZ_012_WITHOUT_N = 6
    TRANSPOSE_ND2ND_ONLY = 7
    TRANSPOSE_ND_UB_GM = 8
    TRANSPOSE_GRAD_ND_UB_GM = 9
    TRANSPOSE_ND2ND_B16 = 10
    TRANSPOSE_NCHW2NHWC = 11
    TRANSPOSE_NHWC2NCHW = 12


@stateful
class TransposeParamsExt(Descriptor):
    """A plane of `h_size * w_size` elements must be whole blocks. For TRANSPOSE_ND2ND_B16 it is 16 x 16."""

    n_size: Integer = bits(uint16)
    c_size: Integer = bits(uint16)
    h_size: Integer = bits(uint16)
    w_size: Integer = bits(uint16)
    transpose_type: TransposeType = TransposeType.TRANSPOSE_ND2ND_B16


def _square(dst: LocalTensor, src: LocalTensor) -> None:
    """Transpose 16 x 16 elements of 16 bits, in place if need be."""
    in_memory("UB", dst=dst, src=src)
    supported(same_dtype(dst=dst, src=src), _B16)
    transfer(dst, src, Axis(_SIDE, _SIDE, 1), Axis(_SIDE, 1, _SIDE), unit=uint16)


def _by_type(
    dst: LocalTensor, src: LocalTensor, shared_tmp_buffer: LocalTensor, params: TransposeParamsExt
) -> None:
    """Or go between NCHW and NHWC, which spoils as much of `shared_tmp_buffer` as the chip needs."""
    in_memory("UB", dst=dst, src=src, shared_tmp_buffer=shared_tmp_buffer)
    params = params.read()
    kind = check_argument("transpose_type", params.transpose_type, TransposeType)
    if kind is TransposeType.TRANSPOSE_ND2ND_B16:
        supported(dst.dtype, {2002: (uint16,), 2201: (uint16,), 3510: _B16})
        for name in ("h_size", "w_size"):
            within(name, getattr(params, name), _SIDE, _SIDE)
        _square(dst, src)
    elif kind in (TransposeType.TRANSPOSE_NCHW2NHWC, TransposeType.TRANSPOSE_NHWC2NCHW):
        _images(dst, src, shared_tmp_buffer, params, kind is TransposeType.TRANSPOSE_NCHW2NHWC)
    elif kind is not TransposeType.TRANSPOSE_TYPE_NONE:
        raise Refusal("param-range", f"no chip supports {kind.name}.")


def _images(
    dst: LocalTensor, src: LocalTensor, temp: LocalTensor, params: TransposeParamsExt, to_nhwc: bool
) -> None:
    supported(same_dtype(dst=dst, src=src), TRANSPOSABLE | {3510: (*COMMON, *CODES)})
    channels, plane, size = wide(params.c_size), wide(params.h_size * params.w_size), dst.dtype.size
    within("c_size", channels, 0, 4095)
    within("h_size * w_size", plane, 0, 4095)
    multiple_of("h_size * w_size", plane, BLOCK // size)
    image, (rows, columns) = wide(channels * plane), (plane, channels) if to_nhwc else (channels, plane)
    require_separate(dst, src, image * params.n_size * size)
    axes = Axis(params.n_size, image, image), Axis(rows, columns, 1), Axis(columns, 1, rows)
    transfer(dst, src, *axes, unit=element_of(dst))
    if this_core().chip.arch != 2002:
        tiles = where(image * params.n_size > 0, channels + 2 if to_nhwc else 2 * channels + 1, 0)
        spoilt = temp.access("shared_tmp_buffer", [1], dtype=uint8)
        store([tiles * max(_SIDE, BLOCK // size) * BLOCK], (spoilt, all_ones(uint8)))


transpose = forms("transpose", "V", _square, _by_type)
