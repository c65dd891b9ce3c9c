"""Convolution, pooling and resizing, of NCHW or NHWC images."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...dtypes import DType, bfloat16, float16, float32, float64, int64, uint16
from .. import rules, xp
from ..families import pooling
from ..families.convolution import convolution
from ..families.norms import Weights
from ..families.sliding import per_axis, require_feasible
from ..lazy.tensor import Tensor
from ..parameters import Ints
from ..table import CHIP_FLOATS, INTEGERS, Output
from . import op_type
from .layouts import IMAGES, ORDERS, image_order, reordered
from .products import Offsets, refuse_offsets, result_type

_ORDERED = (*CHIP_FLOATS, *INTEGERS, uint16)
_NO_PADS = (0, 0, 0, 0)
_FIXED_PADDINGS = ("SAME", "VALID")


def _spatial(name: str, values: Sequence[int], order: str) -> Sequence[int]:
    """The height's and the width's, of an attribute that has a value for each axis."""
    rules.one_of(f"len({name})", len(values), [4])
    by_axis = dict(zip(order, values, strict=True))
    rules.require(
        by_axis["N"] == by_axis["C"] == 1, f"`{name}` is {list(values)}, and must be 1 for N and C of {order}"
    )
    return per_axis(name, [by_axis["H"], by_axis["W"]], 2, 1)


def _sides(pads: Sequence[int]) -> Sequence[int]:
    """Top, bottom, left and right."""
    rules.one_of("len(pads)", len(pads), [4])
    return per_axis("pads", pads, 4, 0)


@op_type("Conv2D", CHIP_FLOATS, 4, outputs=[Output("y", "returned")])
def conv2d(
    x: Tensor,
    filter: Tensor,
    bias: Weights | None,
    offset_w: Offsets | None,
    strides: Ints,
    pads: Ints,
    formats: str,
    dilations: Ints = (1, 1, 1, 1),
    groups: int = 1,
    data_format: str = "NHWC",
    offset_x: int = 0,
    *,
    dtype: DType | None = None,
) -> Tensor:
    """`strides` and `dilations` follow the format of `x`. `data_format` only counts if that is ND."""
    refuse_offsets(offset_w, offset_x)
    order = image_order(x, formats, data_format)
    rules.has_rank("filter", filter, 4)
    y = convolution(
        reordered(x, order, "NCHW"),
        reordered(filter, rules.one_of("filter.format", formats.split()[1], ORDERS), "NCHW"),
        bias,
        _spatial("strides", strides, order),
        _sides(pads),
        _spatial("dilations", dilations, order),
        groups=groups,
        dtype=result_type(x, dtype),
    )
    return reordered(y, "NCHW", order)


class _Pool(NamedTuple):
    x: Tensor
    """As NCHW."""
    order: str
    sizes: Sequence[int]
    steps: Sequence[int]
    befores: Sequence[int]
    afters: Sequence[int]
    ceil_mode: bool


def _pool(
    x: Tensor,
    ksize: Sequence[int],
    strides: Sequence[int],
    formats: str,
    padding_mode: str,
    pads: Sequence[int],
    data_format: str,
    global_pooling: bool,
    ceil_mode: bool,
) -> _Pool:
    """`ksize` and `strides` follow `data_format`, and so does `x` if its own format is ND."""
    order = image_order(x, formats, rules.one_of("data_format", data_format, IMAGES))
    rules.one_of("padding_mode", padding_mode, ["CALCULATED", *_FIXED_PADDINGS])
    x = reordered(x, order, "NCHW")
    if global_pooling:
        return _Pool(x, order, x.shape[2:], (1, 1), (0, 0), (0, 0), False)
    sizes, steps = _spatial("ksize", ksize, data_format), _spatial("strides", strides, data_format)
    if padding_mode == "CALCULATED":
        return _Pool(x, order, sizes, steps, _sides(pads)[::2], pads[1::2], ceil_mode)
    totals = [
        max(size - 1 - (length - 1) % step, 0) if padding_mode == "SAME" else 0
        for length, size, step in zip(x.shape[2:], sizes, steps, strict=True)
    ]
    return _Pool(x, order, sizes, steps, [it // 2 for it in totals], [it - it // 2 for it in totals], False)


@op_type("MaxPoolV3", _ORDERED, 1)
def max_pool_v3(
    x: Tensor,
    ksize: Ints,
    strides: Ints,
    formats: str,
    padding_mode: str = "CALCULATED",
    pads: Ints = _NO_PADS,
    data_format: str = "NCHW",
    global_pooling: bool = False,
    ceil_mode: bool = False,
) -> Tensor:
    pool = _pool(x, ksize, strides, formats, padding_mode, pads, data_format, global_pooling, ceil_mode)
    sides = [*pool.befores, *pool.afters]
    y = pooling.max_pool(pool.x, pool.sizes, pool.steps, pads=sides, ceil_mode=pool.ceil_mode)
    return reordered(y, "NCHW", pool.order)


@op_type("MaxPool", _ORDERED, 1)
def max_pool(
    x: Tensor, ksize: Ints, strides: Ints, padding: str, formats: str, data_format: str = "NHWC"
) -> Tensor:
    rules.one_of("padding", padding, _FIXED_PADDINGS)
    return max_pool_v3(x, ksize, strides, formats, padding, data_format=data_format)


def _unevenly_padded_means(pool: _Pool, exclusive: bool, divisor: int) -> Tensor:
    rules.require(not pool.ceil_mode, "`ceil_mode` is only implemented for `pads` whose opposite sides match")

    def pooled(x: Tensor, divisor: int) -> Tensor:
        for axis, before, after in zip((2, 3), pool.befores, pool.afters, strict=True):
            x = xp.pad(x, axis, before, after)
        return pooling.avg_pool2d(x, pool.sizes, pool.steps, divisor_override=divisor)

    if divisor or not exclusive:
        return pooled(pool.x, divisor)
    return pooled(pool.x, 1) / pooled(xp.full((1, 1, *pool.x.shape[2:]), 1, float32), 1).stored


@op_type("AvgPoolV2", CHIP_FLOATS, 1)
def avg_pool_v2(
    x: Tensor,
    ksize: Ints,
    strides: Ints,
    formats: str,
    padding_mode: str = "CALCULATED",
    pads: Ints = _NO_PADS,
    data_format: str = "NCHW",
    global_pooling: bool = False,
    ceil_mode: bool = False,
    exclusive: bool = True,
    divisor_override: int = 0,
) -> Tensor:
    rules.at_least("divisor_override", divisor_override, 0)
    pool = _pool(x, ksize, strides, formats, padding_mode, pads, data_format, global_pooling, ceil_mode)
    if pool.befores == pool.afters:
        y = pooling.avg_pool2d(
            pool.x, pool.sizes, pool.steps, pool.befores, pool.ceil_mode, not exclusive, divisor_override
        )
    else:
        y = _unevenly_padded_means(pool, exclusive, divisor_override)
    return reordered(y, "NCHW", pool.order)


@op_type("AvgPool", CHIP_FLOATS, 1)
def avg_pool(
    x: Tensor, ksize: Ints, strides: Ints, padding: str, formats: str, data_format: str = "NHWC"
) -> Tensor:
    rules.one_of("padding", padding, _FIXED_PADDINGS)
    return avg_pool_v2(x, ksize, strides, formats, padding, data_format=data_format)


@op_type("AdaptiveAvgPool2d", CHIP_FLOATS, 1)
def adaptive_avg_pool2d(x: Tensor, output_size: Ints, formats: str) -> Tensor:
    order = image_order(x, formats, "NCHW")
    return reordered(pooling.adaptive_avg_pool2d(reordered(x, order, "NCHW"), output_size), "NCHW", order)


def _resampled(x: Tensor, axis: int, count: int, align_corners: bool, half_pixel_centers: bool) -> Tensor:
    last, shift = x.shape[axis] - 1, 0.5 * half_pixel_centers
    scale = last / max(count - 1, 1) if align_corners else (last + 1) / count
    places = xp.clip((xp.astype(xp.indices([count], 0), float64) + shift) * scale - shift, 0, last)
    below, above = (
        xp.astype(xp.take(x, xp.astype(whole(places), int64).stored, axis), float32)
        for whole in (xp.floor, xp.ceil)
    )
    share = xp.astype(places - xp.floor(places), float32).stored
    return below + (above - below) * xp.reshape(share, (count, *[1] * (x.ndim - axis - 1)))


@op_type("ResizeBilinearV2", _ORDERED, 2, outputs=[Output("y", float32, also=(float16, bfloat16))])
def resize_bilinear_v2(
    x: Tensor, size: Ints, formats: str, align_corners: bool = False, half_pixel_centers: bool = False
) -> Tensor:
    order = image_order(x, formats)
    rules.one_of("len(size)", len(size), [2])
    require_feasible(per_axis("size", size, 2, 1))
    rules.require(
        not (align_corners and half_pixel_centers),
        "`align_corners` and `half_pixel_centers` cannot both be set",
    )
    for axis, count in zip(map(order.index, "HW"), size, strict=True):
        rules.at_least(f"x.shape[{axis}]", x.shape[axis], 1)
        x = _resampled(x, axis, count, align_corners, half_pixel_centers)
    return x
