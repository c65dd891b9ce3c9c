"""Matrix products and sorts, which the device's libraries do, in blocks so that scratch memory is bounded."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod

from ...dtypes import DType, int32, int64, of
from ..rules import broadcast_shapes
from . import folds
from .elementwise import isnan, where
from .indexing import pick
from .lanewise import astype, floating_type, indices, reinterpret, result_type
from .movement import broadcast_to, concat, full, narrow, reshape
from .storage import TRACE, element_of, fill_by, is_view, layout_of, scratch, store, writings
from .tensor import Lanes, Reshaped, Tensor


def block_size() -> int:
    """Elements of scratch memory that one block should take."""
    return TRACE.get().library.block


def in_blocks(
    function: Callable[..., Sequence[Tensor]], tensors: Sequence[Tensor], rank: int, cost: int
) -> list[Tensor]:
    """A function of pieces of the tensors' first `rank` axes, which broadcast, with its results joined up.

    It needs `cost` elements of scratch memory for each point of those axes.
    """
    shape = broadcast_shapes(*(each.shape[:rank] for each in tensors))
    axis = next((axis for axis, extent in enumerate(shape) if extent > 1), None)
    if axis is None or prod(shape) * cost <= block_size():
        return list(function(*tensors))
    pieces = -(-shape[axis] // max(1, block_size() // (cost * prod(shape[axis + 1 :]))))
    step, results = -(-shape[axis] // pieces), []
    for start in range(0, shape[axis], step):
        cut = slice(start, start + step)
        piece = [each if each.shape[axis] == 1 else narrow(each, axis, cut) for each in tensors]
        results.append(in_blocks(function, piece, rank, cost))
    return [concat(parts, axis) for parts in zip(*results, strict=True)]


def matmul(x1: Tensor, x2: Tensor, dtype: DType | None = None) -> Tensor:
    """Of float matrices whose batch axes broadcast. Sums, and by default results, are float32 or better."""
    common = result_type(x1, x2)
    dtype, rank = dtype or floating_type(common), max(x1.ndim, x2.ndim)
    a, b = (reshape(x, (1,) * (rank - x.ndim) + x.shape) for x in (x1, x2))
    shape = (*broadcast_shapes(a.shape[:-2], b.shape[:-2]), a.shape[-2], b.shape[-1])
    if not (a.size and b.size):
        return full(shape, 0, dtype)

    def as_one(a: Tensor) -> list[Tensor]:
        tall = matmul(reshape(a, (-1, a.shape[-1])), reshape(b, b.shape[-2:]), dtype)
        return [reshape(tall, (*a.shape[:-1], shape[-1]))]

    if rank > 2 and b.size == prod(b.shape[-2:]) and not isinstance(reshape(a, (-1, a.shape[-1])), Reshaped):
        return in_blocks(as_one, [a], rank - 2, prod(shape[-2:]))[0]
    products = TRACE.get().library.products
    operand = common if (common, floating_type(common)) in products else floating_type(common)
    if 1 in shape[-2:] and not _is_ready(max(a, b, key=lambda x: x.size), operand):
        # Each element is used once, so to convert it ahead would take longer than the product.
        return astype(folds.sum(a[..., None] * b[..., None, :, :], axis=-2), dtype)
    a, b = (_ready(x, operand) if x.size <= block_size() else x for x in (a, b))
    cost = prod(shape[-2:]) + sum(prod(x.shape[-2:]) for x in (a, b) if not _is_ready(x, operand))
    return in_blocks(lambda a, b: [_product(a, b, operand, dtype)], [a, b], rank - 2, cost)[0]


def _is_ready(x: Tensor, dtype: DType) -> bool:
    """Whether BLAS can read it where it is."""
    if x.dtype is not dtype or not is_view(x):
        return False
    strides = layout_of(x.lanes).strides
    (rows, columns), (down, across) = x.shape[-2:], strides[-2:]
    if max(rows, columns, down, across) > int32.limits[1]:  # which cuBLAS takes them as
        return False
    by_rows = (across == 1 or columns == 1) and (down >= columns or rows == 1)
    return min(strides) >= 0 and (by_rows or ((down == 1 or rows == 1) and across >= rows))


def _ready(x: Tensor, dtype: DType) -> Lanes:
    if _is_ready(x, dtype):
        return x.lanes
    if is_view(x) and abs(layout_of(x.lanes).strides[-2]) == 1:
        return astype(x.mT, dtype).stored.mT.lanes  # BLAS transposes for nothing
    return astype(x, dtype).stored


def _product(a: Tensor, b: Tensor, operand: DType, dtype: DType) -> Tensor:
    """Halve it until what has to be held at once is small enough."""
    (rows, depth), columns = a.shape[-2:], b.shape[-1]
    left, right = (0 if _is_ready(x, operand) else prod(x.shape[-2:]) for x in (a, b))
    if left + right + rows * columns > 2 * block_size():
        if depth > 8 * max(rows, columns) and rows * columns <= block_size():
            halves = zip(_halves(a, -1), _halves(b, -2), strict=True)
            first, second = (_product(*pair, operand, floating_type(operand)) for pair in halves)
            return astype((first + second).stored, dtype)
        if rows > 1 and (left >= right or columns == 1):
            return concat([_product(half, b, operand, dtype) for half in _halves(a, -2)], -2)
        return concat([_product(a, half, operand, dtype) for half in _halves(b, -1)], -1)
    library, batch = TRACE.get().library, broadcast_shapes(a.shape[:-2], b.shape[:-2])
    target = scratch(
        (*batch, rows, columns), dtype if (operand, dtype) in library.products else floating_type(operand)
    )
    matrices = (broadcast_to(_ready(x, operand), batch + x.shape[-2:]).lanes for x in (a, b))
    return astype(fill_by(target, library.matmul, *matrices), dtype)


def _halves(x: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    middle = x.shape[axis] // 2
    return narrow(x, axis, slice(middle)), narrow(x, axis, slice(middle, None))


def sort(x: Tensor, count: int, descending: bool) -> list[Tensor]:
    """The first `count` of each row along the last axis once it is in order, and where they were.

    It is stable, and NaN is above everything.
    """
    if not x.size or not count:
        return [full((*x.shape[:-1], count), 0, dtype) for dtype in (x.dtype, int64)]
    library = TRACE.get().library

    def block(rows: Tensor) -> list[Tensor]:
        last = rows.ndim - 1
        if 4 * count <= block_size() < rows.shape[-1]:  # the first few are among those of each half
            first, second = (sort(half, count, descending)[1] for half in _halves(rows, -1))
            places = concat([first, second + rows.shape[-1] // 2], -1).stored
            values, order = sort(pick(rows, {last: places}), count, descending)
            return [values, pick(places, {last: order})]
        key = ~_key(rows) if descending else _key(rows)
        if key.dtype is int32 and rows.shape[-1] < 1 << 31:
            # One sort of plain integers, each with its index in its low half, is several times quicker.
            packed = store(astype(key, int64) << 32 | indices(rows.shape, -1))
            order = fill_by(packed, lambda layout: library.sort(layout, count))[..., :count]
            # Unpacked where they lie, which can then be the output itself.
            element_of(packed).buffer.jobs += writings(order, order & 0xFFFFFFFF)
        else:
            order = fill_by(scratch(rows.shape, int64), library.argsort, store(key))[..., :count]
        return [pick(rows, {last: order}), order]

    return in_blocks(block, [x], x.ndim - 1, 2 * x.shape[-1])


def ordered_bits(x: Tensor) -> Tensor:
    """Signed integers of the same size, in the same order. A NaN lies beyond the infinity of its sign."""
    bits = reinterpret(x, of(f"int{x.dtype.bits}"))
    lowest, highest = bits.dtype.limits
    if x.dtype.kind == "float":
        return bits ^ bits >> x.dtype.bits - 1 & highest
    return bits ^ lowest if x.dtype.kind == "uint" else bits


def _key(x: Tensor) -> Tensor:
    """What a sort compares: int32s or int64s."""
    if x.dtype.kind != "float":
        return astype(x, int32) if x.dtype.size < 4 else ordered_bits(x)
    wide = x + 0.0  # which makes the two zeros one
    key = ordered_bits(wide)
    return where(isnan(wide), key.dtype.limits[1], key)
