"""The forms of `data_copy` that convert between row-major (ND) and fractal (NZ) layouts."""

from __future__ import annotations

from ...chips import BLOCK
from ...dtypes import uint8, uint16, uint32, uint64
from ...ir.arithmetic import const, minimum, where
from ...ir.builder import stateful
from ...ir.control import branch
from ..core import this_core
from ..define import fit, multiple_of, same_dtype, supported, wide
from ..descriptors import Descriptor, bits
from ..signatures import Integer
from ..tensors import GlobalTensor, LocalTensor, Tensor
from .transfer import Axis, fill, require_apart, take_path, transfer
from .types import B16_B32, ON_CUBE, WITH_B64

__all__ = ["Nd2NzParams", "Nz2NdParamsFull"]

_GROUP = 16
"""Columns in a group on the way to ND, whatever the type."""


@stateful
class Nd2NzParams(Descriptor):
    """`nd_num` matrices of `n_value` rows and `d_value` columns.

    `dst_nz_c0_stride` (between column groups) and `dst_nz_n_stride` (between rows) count blocks.
    The other strides count elements.
    """

    nd_num: Integer = bits(uint16, high=4095)
    n_value: Integer = bits(uint16, high=16384)
    d_value: Integer = bits(uint32, high=65535)
    src_nd_matrix_stride: Integer = bits(uint64)
    src_d_value: Integer = bits(uint64)
    dst_nz_c0_stride: Integer = bits(uint16, 1, low=1, high=16384)
    dst_nz_n_stride: Integer = bits(uint16, 1, low=1, high=16384)
    dst_nz_matrix_stride: Integer = bits(uint32)


@stateful
class Nz2NdParamsFull(Descriptor):
    """`src_nd_matrix_stride` counts 256 elements and `src_n_stride` 16; the others count elements."""

    nd_num: Integer = bits(uint16, 1, high=4095)
    n_value: Integer = bits(uint16, high=8192)
    d_value: Integer = bits(uint16, high=8192)
    src_nd_matrix_stride: Integer = bits(uint16, 1)
    src_n_stride: Integer = bits(uint16)
    dst_d_stride: Integer = bits(uint16)
    dst_nd_matrix_stride: Integer = bits(uint16, 1)


def nd_to_nz(dst: LocalTensor, src: Tensor, intri_params: Nd2NzParams) -> None:
    """Lay each block of a row in its own group of columns. Zeros fill a row's last block."""
    take_path(dst, src, "GM L1", "GM UB", "UB L1")
    supported(same_dtype(dst=dst, src=src), ON_CUBE)
    lay_out_as_nz(dst, src, intri_params.read())


def lay_out_as_nz(dst: LocalTensor, src: Tensor, params: Nd2NzParams) -> None:
    size = dst.dtype.size
    if this_core().chip.arch != 3510:
        for name in ("src_nd_matrix_stride", "src_d_value", "dst_nz_matrix_stride"):
            setattr(params, name, fit(name, getattr(params, name), uint16))
    require_apart("dst_nz_matrix_stride", params.nd_num, params.dst_nz_matrix_stride, BLOCK // size)
    rows = (
        Axis(params.nd_num, params.dst_nz_matrix_stride * size, params.src_nd_matrix_stride * size),
        Axis(params.n_value, params.dst_nz_n_stride * BLOCK, params.src_d_value * size),
    )
    groups, rest, pitch = (
        wide(params.d_value * size // BLOCK),
        wide(params.d_value * size % BLOCK),
        params.dst_nz_c0_stride * BLOCK,
    )
    packed_groups = where((params.dst_nz_n_stride == 1) & (params.nd_num > 0), groups + minimum(rest, 1), 0)
    require_apart("dst_nz_c0_stride", packed_groups, params.dst_nz_c0_stride, params.n_value)
    transfer(dst, src, *rows, Axis(groups, pitch, BLOCK), Axis(BLOCK))

    def last_group() -> None:
        fill(dst, const(0, uint8), *rows, Axis(BLOCK), at=groups * pitch)
        transfer(dst, src, *rows, Axis(rest), dst_at=groups * pitch, src_at=groups * BLOCK)

    branch(rest > 0, last_group)


def nz_to_nd(dst: GlobalTensor, src: LocalTensor, intri_params: Nz2NdParamsFull) -> None:
    """Put groups of 16 columns back side by side."""
    take_path(dst, src, "UB GM")
    supported(same_dtype(dst=dst, src=src), {2002: B16_B32, 2201: B16_B32, 3510: WITH_B64})
    params, size = intri_params.read(), dst.dtype.size
    multiple_of("d_value", wide(params.d_value), _GROUP)
    require_apart("dst_d_stride", params.n_value, params.dst_d_stride, params.d_value)
    require_apart("dst_nd_matrix_stride", params.nd_num, params.dst_nd_matrix_stride, params.d_value)
    run = _GROUP * size
    transfer(
        *(dst, src),
        Axis(params.nd_num, params.dst_nd_matrix_stride * size, params.src_nd_matrix_stride * _GROUP * run),
        Axis(params.n_value, params.dst_d_stride * size, run),
        Axis(params.d_value // _GROUP, run, params.src_n_stride * run),
        Axis(run),
    )
