"""Softmax and the RMS norm, along rows. float16 is worked on as float32, and rounded once."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

from ...check.kinds import Severity
from ...check.require import require
from ...chips import BLOCK, VECTOR
from ...dtypes import DType, float32, int32, uint32
from ...formulas.normalisation import reciprocal_deviation, softmax_weight
from ...ir.access import Access
from ...ir.arithmetic import all_of, cast, where, widen
from ...ir.builder import let, load, stateful, store
from ...ir.expr import Expr, Value
from ..define import forms, instruction, multiple_of, same_dtype, supported, wide, within
from ..descriptors import Descriptor, bits
from ..instructions.repeats import VectorMask
from ..instructions.trees import MAX, SUM, Fold, fold_rows, rows_of
from ..instructions.types import HALF_FLOAT
from ..signatures import Flag, Integer, Number
from ..struct import Field, Struct
from ..tensors import LocalTensor, scratch
from .operands import check_temp_buffer, require_apart, require_apart_or_same, spans

__all__ = ["RmsNormTiling", "SoftMaxShapeInfo", "SoftmaxTiling", "rmsnorm", "softmax"]

_STRIP = 16
"""Columns in each strip of an NZ matrix, as the cube leaves them for either type."""


class SoftmaxTiling(Struct):
    """`src_m` rows of `src_k`, for a source with no shape. The rest says how a chip splits the work."""

    src_m = Field(int32, name="srcM")
    src_k = Field(int32, name="srcK")
    src_size = Field(int32, name="srcSize")
    out_max_m = Field(int32, name="outMaxM")
    out_max_k = Field(int32, name="outMaxK")
    out_max_size = Field(int32, name="outMaxSize")
    split_m = Field(int32, name="splitM")
    split_k = Field(int32, name="splitK")
    split_size = Field(int32, name="splitSize")
    reduce_m = Field(int32, name="reduceM")
    reduce_k = Field(int32, name="reduceK")
    reduce_size = Field(int32, name="reduceSize")
    range_m = Field(int32, name="rangeM")
    tail_m = Field(int32, name="tailM")
    tail_split_size = Field(int32, name="tailSplitSize")
    tail_reduce_size = Field(int32, name="tailReduceSize")


class RmsNormTiling(Struct):
    """`b_length * s_length` rows of `h_length`, of which the first `original_h_length` are not padding.

    If that is 0 it is `h_length`, and if its reciprocal is 0 that is worked out. The rest says how a chip
    splits the work.
    """

    b_length = Field(int32, name="bLength")
    s_length = Field(int32, name="sLength")
    h_length = Field(int32, name="hLength")
    original_h_length = Field(int32, name="originalHLength")
    reciprocal_of_h_length = Field(float32, 0.0, name="reciprocalOfHLength")
    main_bsh_length = Field(int32, name="mainBshLength")
    main_bs_length = Field(int32, name="mainBsLength")
    main_bs_length_align = Field(int32, name="mainBsLengthAlign")
    loop_round = Field(int32, name="loopRound")
    input_tail_pos = Field(int32, name="inputTailPos")
    tail_bsh_length = Field(int32, name="tailBshLength")
    tail_bs_length = Field(int32, name="tailBsLength")


@stateful
class SoftMaxShapeInfo(Descriptor):
    """Rows and columns with their padding, and without it."""

    src_m: Integer = bits(uint32)
    src_k: Integer = bits(uint32)
    ori_src_m: Integer = bits(uint32)
    ori_src_k: Integer = bits(uint32)


class _Matrix:
    """The shape that a call's source and destination share. Lanes are (row, column)."""

    def __init__(self, rows: Value, columns: Value, used: Value, dtype: DType) -> None:
        self.rows, self.columns, self.used = wide(rows), wide(columns), wide(used)
        """Only the first `used` columns count toward a row's statistics."""
        self.shape, self.size = (self.rows, self.columns), wide(self.rows * self.columns)
        limit = int32.limits[1]
        require(
            all_of(self.rows >= 0, self.rows <= limit, self.columns > 0, self.columns <= limit),
            "param-range",
            lambda m, k: f"The shape, from the tiling or the source's ShapeInfo, is {m} rows of {k}.",
            *self.shape,
            severity=Severity.FATAL,
        )
        multiple_of("the row length", self.columns, BLOCK // dtype.size)
        within("the original row length", self.used, 1, self.columns)

    def require_basic_block(self, shortest: int) -> None:
        rows, columns = self.shape
        require(
            all_of(rows % 8 == 0, columns % 64 == 0, columns >= shortest, columns < 2048),
            "param-range",
            lambda m, k: (
                f"There are {m} rows of {k}. `basic_block` needs a multiple of 8 rows, "
                f"each a multiple of 64 from {shortest} to 1984."
            ),
            *self.shape,
        )

    def lanes(self, tensor: LocalTensor, name: str) -> Access:
        return tensor.access(name, [self.columns, 1])

    def fold(self, how: Fold, tensor: LocalTensor, name: str) -> LocalTensor:
        values = rows_of(tensor, name, self.columns)
        return fold_rows(how, values, self.rows, self.used, dense=self.used == self.columns)

    def widened(self, src: LocalTensor) -> LocalTensor:
        """The source as float32."""
        if src.dtype is float32:
            return src
        work = scratch(float32)
        store([self.size], (work.access("src", [1]), widen(load(src.access("src", [1])))))
        return work


def _by_row(statistics: LocalTensor) -> Expr:
    return load(statistics.access("a row's statistic", [1, 0]))


def _softmax_with_shape(
    dst: LocalTensor,
    sum: LocalTensor,
    max: LocalTensor,
    src: LocalTensor,
    tiling: SoftmaxTiling,
    shape_info: SoftMaxShapeInfo,
    temp_buffer: LocalTensor | None = None,
    reuse_source: Flag = False,
    basic_block: Flag = False,
    data_format_nz: Flag = False,
) -> None:
    """With a `shape_info`, as in Ascend C, that is the shape."""
    shape = shape_info.read()
    supported(dtype := same_dtype(dst=dst, src=src), HALF_FLOAT)
    supported(same_dtype(sum=sum, max=max), dict.fromkeys([dtype, float32]).keys())
    matrix, per_block = _Matrix(shape.src_m, shape.src_k, shape.ori_src_k, dtype), BLOCK // sum.dtype.size
    rows, columns = matrix.shape
    within("the original row count", wide(shape.ori_src_m), 0, rows)
    if basic_block:
        matrix.require_basic_block(VECTOR // dtype.size)
    data, (sums, maxima) = spans(matrix.size, dst=dst, src=src), spans(rows * per_block, sum=sum, max=max)
    require_apart_or_same(*data)
    require_apart(sums, maxima, *data)
    require_apart(maxima, *data)
    check_temp_buffer(temp_buffer, sums, maxima, *data)

    def publish(tensor: LocalTensor, name: str, statistics: LocalTensor) -> None:
        store(
            [rows, per_block], (tensor.access(name, [per_block, 1]), cast(_by_row(statistics), tensor.dtype))
        )

    work = dst if dtype is float32 and not data_format_nz else scratch(float32)
    # The last pass goes in the order of `dst`: by its lanes, these find its elements and their rows'.
    lanes: Sequence[Value] = matrix.shape
    in_dst: Sequence[Value] = (columns, 1)
    in_work, in_totals = in_dst, [1, 0]
    if data_format_nz:
        multiple_of("the row length", columns, _STRIP)
        lanes, in_dst = (columns // _STRIP, rows, _STRIP), (rows * _STRIP, _STRIP, 1)
        in_work, in_totals = (_STRIP, columns, 1), [0, 1, 0]
        store(lanes, (work.access("src", in_work), widen(load(src.access("src", in_dst)))))
    x = work if data_format_nz else matrix.widened(src)

    peaks = matrix.fold(MAX, x, "src")
    publish(max, "max", peaks)
    store(
        matrix.shape,
        (matrix.lanes(work, "dst"), softmax_weight(load(matrix.lanes(x, "src")), _by_row(peaks))),
    )
    totals = matrix.fold(SUM, work, "dst")
    publish(sum, "sum", totals)
    each = totals.access("sum", [1])
    store([rows], (each, 1 / load(each)))
    shares = load(work.access("dst", in_work)) * load(totals.access("sum", in_totals))
    store(lanes, (dst.access("dst", in_dst), cast(shares, dtype)))
    VectorMask.of_core().initialise()


def _shape_of(src: LocalTensor, tiling: Any) -> SoftMaxShapeInfo:
    info = src.shape_info
    if info is None or not info.extents:
        return SoftMaxShapeInfo(tiling.src_m, tiling.src_k, tiling.src_m, tiling.src_k)
    (*rows, columns), (*used_rows, used) = info.extents, info.original_extents or info.extents
    return SoftMaxShapeInfo(prod(rows), columns, prod(used_rows), used)


def _softmax(
    dst: LocalTensor,
    sum: LocalTensor,
    max: LocalTensor,
    src: LocalTensor,
    tiling: SoftmaxTiling,
    temp_buffer: LocalTensor | None = None,
    reuse_source: Flag = False,
    basic_block: Flag = False,
    data_format_nz: Flag = False,
) -> None:
    """Along the last axis of the source's `ShapeInfo`; if it has none, the tiling gives the shape.

    `max` gets a whole block for each row, filled with its highest element, and `sum` likewise the sum of
    `exp(src - max)`. Columns past the original shape count toward neither, but are written in `dst`.
    """
    shape = _shape_of(src, tiling)
    _softmax_with_shape(
        dst, sum, max, src, tiling, shape, temp_buffer, reuse_source, basic_block, data_format_nz
    )


softmax = forms("softmax", "V", _softmax, _softmax_with_shape)


@instruction("V")
def rmsnorm(
    dst: LocalTensor,
    src: LocalTensor,
    gamma: LocalTensor,
    epsilon: Number,
    tiling: RmsNormTiling,
    temp_buffer: LocalTensor | None = None,
    basic_block: Flag = False,
) -> None:
    """`src / sqrt(mean(src * src) + epsilon) * gamma`, row by row. `epsilon` takes the tensors' type.

    Padding is left out of the mean, but is written in `dst`, and `gamma` has elements for it.
    """
    supported(dtype := same_dtype(dst=dst, src=src, gamma=gamma), HALF_FLOAT)
    size: Any = tiling
    used = where(size.original_h_length == 0, size.h_length, size.original_h_length)
    for name in ("b_length", "s_length"):
        within(name, getattr(tiling, name), 0, int32.limits[1])
    matrix = _Matrix(wide(size.b_length) * wide(size.s_length), size.h_length, used, dtype)
    if basic_block:
        matrix.require_basic_block(64)
    data, (scales,) = spans(matrix.size, dst=dst, src=src), spans(matrix.columns, gamma=gamma)
    require_apart_or_same(*data)
    require_apart(data[0], scales)
    check_temp_buffer(temp_buffer, scales, *data)

    x = matrix.widened(src)
    elements = rows_of(x, "src", matrix.columns)

    def squares(first: Value, step: int) -> Expr:
        element = elements(first, step)
        return element * element

    totals = fold_rows(SUM, squares, matrix.rows, matrix.used, dense=matrix.used == matrix.columns)
    given, each = size.reciprocal_of_h_length, totals.access("a row's statistic", [1])
    share = let(where(given == 0.0, 1 / cast(used, float32), given))
    store([matrix.rows], (each, reciprocal_deviation(load(each) * share, let(widen(cast(epsilon, dtype))))))
    scaled = load(matrix.lanes(x, "src")) * _by_row(totals) * widen(load(gamma.access("gamma", [0, 1])))
    store(matrix.shape, (matrix.lanes(dst, "dst"), cast(scaled, dtype)))
    VectorMask.of_core().initialise()
