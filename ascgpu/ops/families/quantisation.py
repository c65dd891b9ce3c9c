"""Quantising, and products of quantised matrices. An int32 tensor holds eight int4s, lowest bits first."""

from __future__ import annotations

from typing import Annotated, TypeAlias

from ...dtypes import DType, bfloat16, float16, float32, int8, int32, int64, uint64
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..table import CHIP_FLOATS, Output, Typing, operator
from .matmul import require_product
from .optionals import refuse_given

Floats: TypeAlias = Annotated[Tensor, CHIP_FLOATS]
Scales: TypeAlias = Annotated[Tensor, (*CHIP_FLOATS, int64, uint64)]
"""A 64-bit integer holds a scale and an offset, as `aclnnTransQuantParamV2` packs them."""

_HIGHEST = {int8: 127, int32: 7}
_QUANTISED = tuple(_HIGHEST)
_ROUNDINGS = {"round": xp.round, "floor": xp.floor, "ceil": xp.ceil, "trunc": xp.trunc}
_EXACT_RUN = 1 << 10
"""The sum of this many products of int8s is at most 2**24, and so is exact in float32."""


def _quantised(whole_numbers: Tensor, dtype: DType) -> Tensor:
    """Saturated, with 0 for NaN."""
    highest = _HIGHEST[dtype]
    values = xp.astype(xp.clip(whole_numbers, -highest - 1, highest), dtype)
    if dtype is int8:
        return values
    *outer, width = values.shape
    rules.require(
        width % 8 == 0, f"`x` has rows of {width}, which must be a multiple of 8 to pack into int32"
    )
    return xp.sum((xp.reshape(values, (*outer, width // 8, 8)) & 15) << 4 * xp.indices([8], 0), -1)


def _unpacked(x: Tensor) -> Tensor:
    if x.dtype is int8:
        return x
    width = 8 * x.shape[-1]
    return xp.astype(_repeated(x, -1, 8, width) << 28 - 4 * (xp.indices([width], 0) & 7) >> 28, int8)


def _unpacked_weight(weight: Tensor, depth: int) -> Tensor:
    """A transposed view of packed int4s has them along its columns, which are then 8 times too short."""
    return _unpacked(weight.mT).mT if 0 < depth == 8 * weight.shape[-2] else _unpacked(weight)


def _scale_in(scale: Tensor) -> Tensor:
    return xp.reinterpret(xp.astype(scale, int32) & -(1 << 13), float32) if scale.dtype.is_integer else scale


def _requantised(scaled: Tensor, scale: Tensor, offset: Tensor | None) -> Tensor:
    """The offset that is packed with the scale serves if there is no other."""
    if offset is None and scale.dtype.is_integer:
        offset = xp.astype(scale, int64) << 18 >> 55
    return _quantised(xp.round(scaled if offset is None else scaled + offset), int8)


def _per_column(name: str, x: Tensor | None, columns: int) -> None:
    if x is not None:
        rules.has_shape(name, x, *dict.fromkeys([(1,), (columns,), (1, 1), (1, columns)]))


def _repeated(x: Tensor, axis: int, times: int, length: int) -> Tensor:
    if times == 1:
        return x
    shape = (length, *(1,) * (-axis - 1))
    return xp.pick(x, {x.ndim + axis: xp.quotient(xp.indices(shape, 0), times)})


@operator("AscendQuant", CHIP_FLOATS, outputs=[Output("y", "returned")])
def ascend_quant(
    x: Tensor,
    scale: Floats,
    offset: Floats | None = None,
    sqrt_mode: bool = False,
    round_mode: str = "round",
    dst_type: DType = int8,
) -> Tensor:
    """`x * scale + offset`, rounded and saturated to int8, or to int4s that are packed into int32.

    `sqrt_mode` applies the scale twice. "round" takes ties to even, and NaN gives 0.
    """
    rules.has_rank("x", x, *range(1, 9))
    rules.has_shape("scale", scale, *dict.fromkeys([(1,), x.shape[-1:], (*(1,) * (x.ndim - 1), x.shape[-1])]))
    rules.one_of("scale.dtype", scale.dtype, CHIP_FLOATS if x.dtype is float32 else [x.dtype])
    scaled = x * scale * scale if sqrt_mode else x * scale
    if offset is not None:
        rules.has_shape("offset", offset, scale.shape)
        rules.one_of("offset.dtype", offset.dtype, [scale.dtype])
        scaled = scaled + offset
    rounding = _ROUNDINGS[rules.one_of("round_mode", round_mode, _ROUNDINGS)]
    return _quantised(rounding(scaled), rules.one_of("dst_type", dst_type, _QUANTISED))


@operator(
    "DynamicQuant",
    (float16, bfloat16),
    Typing.SAME,
    outputs=[Output("y", "returned"), Output("scale", float32)],
)
def dynamic_quant(
    x: Tensor, smooth_scales: Tensor | None = None, *, dtype: DType | None = None
) -> tuple[Tensor, Tensor]:
    """Each row of `x * smooth_scales` as int8s (or packed int4s) that reach the type's top, and its scale.

    A row of zeros gives zeros, with a scale of 0.
    """
    rules.has_rank("x", x, *range(2, 9))
    dtype = rules.one_of("y.dtype", dtype or int8, _QUANTISED)
    if smooth_scales is not None:
        rules.has_shape("smooth_scales", smooth_scales, x.shape[-1:])
        x = x * smooth_scales
    peak = xp.maximum(xp.max(abs(x), -1, keepdims=True), 0)
    return _quantised(xp.round(x / peak * _HIGHEST[dtype]), dtype), xp.squeeze(peak / _HIGHEST[dtype], -1)


def _integer_product(a: Tensor, b: Tensor, run: int, *scales: Tensor) -> Tensor:
    """Summed exactly in runs, which `scales` of [..., rows, runs] and [..., runs, columns] may weight."""
    rank, runs, columns = max(a.ndim, b.ndim), -(-a.shape[-1] // run), b.shape[-1]
    spare = runs * run - a.shape[-1]

    def block(a: Tensor, b: Tensor, *scales: Tensor) -> list[Tensor]:
        # bfloat16 holds every int8, and is what a GPU multiplies fastest.
        left = xp.reshape(xp.pad(xp.astype(a, bfloat16), -1, 0, spare).lanes, (*a.shape[:-1], runs, run))
        right = xp.reshape(
            xp.pad(xp.astype(b, bfloat16), -2, 0, spare).lanes, (*b.shape[:-3], runs, run, columns)
        )
        sums = xp.moveaxis(xp.matmul(xp.moveaxis(left, -2, -3), right), -3, -2)
        return [xp.sum(sums * scales[0][..., None] * scales[1] if scales else xp.astype(sums, int32), -2)]

    tensors = [xp.reshape(x, (1,) * (rank - x.ndim) + x.shape) for x in (a, b, *scales)]
    tensors[1::2] = [x[..., None, :, :] for x in tensors[1::2]]  # every row meets the whole of these
    return xp.in_blocks(block, tensors, rank - 1, runs * (run + columns))[0]


def _grouped_product(a: Tensor, b: Tensor, a_scale: Tensor, b_scale: Tensor, group_size: int) -> Tensor:
    """Each tile of either matrix has its own scale. A tile's extent that is 0 is found from the shapes."""
    rules.require(0 <= group_size < 1 << 48, f"`group_size` is {group_size}, and must be from 0 to 2**48 - 1")
    (rows, depth), columns = a.shape[-2:], b.shape[-1]

    def tile(shift: int, length: int, tiles: int) -> int:
        return group_size >> shift & 0xFFFF or max(1, length // max(1, tiles))

    down, across = tile(32, rows, a_scale.shape[-2]), tile(16, columns, b_scale.shape[-1])
    run = tile(0, depth, a_scale.shape[-1])
    for name, x, scale, extents in (
        ("x1_scale", a, a_scale, (down, run)),
        ("x2_scale", b, b_scale, (run, across)),
    ):
        wanted = [
            *x.shape[:-2],
            *(-(-length // extent) for length, extent in zip(x.shape[-2:], extents, strict=True)),
        ]
        rules.require(
            list(scale.shape) == wanted,
            f"`{name}` has shape {list(scale.shape)} after any transposing;"
            f" tiles of {list(extents)} need {wanted}",
        )
    rules.require(
        min(run, depth) <= _EXACT_RUN, f"`group_size` gives tiles {run} deep; the limit is {_EXACT_RUN}"
    )
    scales = _repeated(a_scale, -2, down, rows), _repeated(_scale_in(b_scale), -1, across, columns).stored
    return _integer_product(a, b, max(1, min(run, depth)), *scales)


@operator("QuantMatmulV5", _QUANTISED, Typing.SAME, outputs=[Output("out", "returned")])
def quant_matmul_v5(
    x1: Tensor,
    x2: Tensor,
    x1_scale: Annotated[Tensor, (float32,)] | None,
    x2_scale: Scales,
    y_scale: Scales | None = None,
    x1_offset: Floats | None = None,
    x2_offset: Floats | None = None,
    y_offset: Floats | None = None,
    bias: Annotated[Tensor, (int32, *CHIP_FLOATS)] | None = None,
    transpose_x1: bool = False,
    transpose_x2: bool = False,
    group_size: int = 0,
    *,
    dtype: DType | None = None,
) -> Tensor:
    """`(x1 @ x2) * x2_scale * x1_scale + bias` of int8s or packed int4s, with the product exact.

    Scales go by tensor, by column of `x2` and row of `x1`, or by tile if both are matrices. An int32 bias is
    added before them, an int32 output is not scaled at all, and only an int8 output takes `x2_offset`. The
    output is float16 by default, or bfloat16 if `x2_scale` is.
    `y_scale`, `x1_offset` and `y_offset` are refused.
    """
    rules.not_implemented(y_scale=y_scale, x1_offset=x1_offset)
    refuse_given(y_offset=y_offset)
    dtype = dtype or (bfloat16 if x2_scale.dtype is bfloat16 else float16)
    rules.one_of("out.dtype", dtype, (*CHIP_FLOATS, *_QUANTISED))
    rules.require(x2_offset is None or dtype is int8, f"`x2_offset` needs an int8 output, not {dtype}")
    rules.require(x1_scale is None or dtype.kind == "float", f"`x1_scale` needs a float output, not {dtype}")
    for name, each in (("x1", x1), ("x2", x2)):
        rules.has_rank(name, each, *range(2, 7))
    a = _unpacked(x1).mT if transpose_x1 else _unpacked(x1)
    b = _unpacked(x2).mT if transpose_x2 else _unpacked_weight(x2, a.shape[-1])
    require_product(x1=a, x2=b)
    batch, (rows, depth), columns = (
        rules.broadcast_shapes(a.shape[:-2], b.shape[:-2]),
        a.shape[-2:],
        b.shape[-1],
    )
    if bias is not None:
        rules.has_shape("bias", bias, *dict.fromkeys([(columns,), (1, columns), (*batch, 1, columns)]))
    if x1_scale is not None and min(x1_scale.ndim, x2_scale.ndim) > 1:
        scales = x1_scale.mT if transpose_x1 else x1_scale, x2_scale.mT if transpose_x2 else x2_scale
        result = _grouped_product(a, b, *scales, group_size)
        if bias is not None:
            rules.one_of("bias.dtype", bias.dtype, CHIP_FLOATS)
        return xp.astype(result if bias is None else result + bias, dtype)
    rules.require(
        not group_size, f"`group_size` is {group_size}, and must be 0 unless both scales are matrices"
    )
    _per_column("x2_scale", x2_scale, columns)
    _per_column("x2_offset", x2_offset, columns)
    runs = max(1, -(-depth // _EXACT_RUN))
    result = _integer_product(a, b, max(1, -(-depth // runs)))
    if bias is not None and (bias.dtype is int32 or dtype.is_integer):
        rules.one_of("bias.dtype", bias.dtype, [int32])
        result, bias = result + bias, None
    if dtype is int32:
        return result
    result = xp.astype(result, float32) * _scale_in(x2_scale)
    if dtype is int8:
        return _requantised(result, x2_scale, x2_offset)
    if x1_scale is not None:
        rules.has_shape("x1_scale", x1_scale, *dict.fromkeys([(1,), (rows,)]))
        result = result * x1_scale[:, None]
    return xp.astype(result if bias is None else result + bias, dtype)


@operator("WeightQuantBatchMatmulV2", (float16, bfloat16), Typing.SAME, outputs=[Output("y", "returned")])
def weight_quant_batch_matmul_v2(
    x: Tensor,
    weight: Annotated[Tensor, _QUANTISED],
    antiquant_scale: Scales,
    antiquant_offset: Annotated[Tensor, (float16, bfloat16, int32)] | None = None,
    quant_scale: Annotated[Tensor, (uint64,)] | None = None,
    quant_offset: Annotated[Tensor, (float32,)] | None = None,
    bias: Floats | None = None,
    antiquant_group_size: int = 0,
) -> Tensor:
    """`x @ ((weight + antiquant_offset) * antiquant_scale) + bias`, for int8 or packed int4 weights.

    Scales go by tensor, by column, or by column and group of rows. The weights are rounded to the type of `x`
    once they are scaled. With `quant_scale` the result is scaled, offset and rounded to int8. Packed weights
    are [k, n / 8], or [k / 8, n] as the transposed view of [n, k / 8].
    """
    for name, each in (("x", x), ("weight", weight)):
        rules.has_rank(name, each, 2)
    weight, group = _unpacked_weight(weight, x.shape[1]), antiquant_group_size
    require_product(x=x, weight=weight)
    depth, columns = weight.shape
    rules.at_least("antiquant_group_size", group, 0)
    rules.one_of("antiquant_scale.dtype", antiquant_scale.dtype, [x.dtype, int64, uint64])
    if group:
        rules.has_shape("antiquant_scale", antiquant_scale, [-(-depth // group), columns])
    else:
        _per_column("antiquant_scale", antiquant_scale, columns)

    def by_row(factors: Tensor) -> Tensor:
        return _repeated(factors, -2, min(group, depth), depth) if group and depth else factors

    weight = xp.astype(weight, float32)
    if antiquant_offset is not None:
        rules.has_shape("antiquant_offset", antiquant_offset, antiquant_scale.shape)
        weight = weight + by_row(antiquant_offset)
    weight = xp.astype(weight * by_row(_scale_in(antiquant_scale)), x.dtype)
    result = xp.matmul(x, weight, x.dtype if bias is None and quant_scale is None else None)
    if bias is not None:
        rules.has_shape("bias", bias, [columns], [1, columns])
        result = result + bias
    if quant_scale is None:
        rules.require(quant_offset is None, "`quant_offset` needs `quant_scale`, which is None")
        return xp.astype(result, x.dtype)
    _per_column("quant_scale", quant_scale, columns)
    if quant_offset is not None:
        rules.has_shape("quant_offset", quant_offset, quant_scale.shape)
    return _requantised(result * _scale_in(quant_scale), quant_scale, quant_offset)
