"""The cube's matrix product. Its operands are unfolded from their fractals into plain matrices first."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from ...check.kinds import Severity
from ...check.require import require
from ...chips import BLOCK, Chip
from ...dtypes import DType, bfloat16, float16, float32, int8, int32, int64, uint8, uint16
from ...errors import CompileError
from ...ir.access import Access, Memory, Scope, as_shape
from ...ir.arithmetic import all_of, cast
from ...ir.builder import emit, load, stateful, store
from ...ir.control import branch
from ...ir.expr import Expr, Lane, Value, known
from ...ir.statements import Product
from ..core import this_core
from ..define import forms, in_memory, same_dtype, supported, wide
from ..descriptors import Descriptor, bits
from ..enums import TPosition
from ..signatures import Integer
from ..tensors import LocalTensor
from .transfer import Axis

_SUMS = {int8: int32, float16: float32, bfloat16: float32, float32: float32}
_SIDE = 16


@stateful
class MmadParams(Descriptor):
    """C is m x n and the depth is k. Without `cmatrix_init_val` the product is added to C, or to the bias."""

    m: Integer = bits(uint16, high=4095)
    n: Integer = bits(uint16, high=4095)
    k: Integer = bits(uint16, high=4095)
    unit_flag: Integer = bits(uint8, high=3)
    cmatrix_source: Integer = bits(uint8)
    cmatrix_init_val: Integer = bits(uint8, 1)
    is_bias: Integer = bits(uint8)
    disable_gemv: Integer = bits(uint8)


class _Plain(NamedTuple):
    left: Memory
    right: Memory
    product: Memory


@cache
def _plain(chip: Chip) -> _Plain:
    sizes = (4 * chip.memories["L0A"], 4 * chip.memories["L0B"], chip.memories["L0C"])
    return _Plain(*(Memory(name, Scope.SLOT, size) for name, size in zip(_Plain._fields, sizes, strict=True)))


def _unfold(name: str, tensor: LocalTensor, plain: Memory, dtype: DType, *axes: Axis) -> None:
    source = tensor.access(name, [axis.src_stride for axis in axes])
    target = Access(plain, dtype, strides=tuple(wide(axis.dst_stride) for axis in axes))
    store([axis.extent for axis in axes], (target, cast(load(source), dtype)))


def _require_room(name: str, tensor: LocalTensor, nbytes: Expr) -> None:
    memory = tensor.where
    size = this_core().chip.memories[memory]
    require(
        nbytes <= size,
        "local-out-of-bounds",
        lambda needed: f"At these sizes `{name}` takes {needed} bytes of {memory}, which has {size}.",
        nbytes,
        severity=Severity.FATAL,
    )


def _with_bias(
    dst: LocalTensor, fm: LocalTensor, filter: LocalTensor, bias: LocalTensor | None, params: MmadParams
) -> None:
    """With `bias`, a row in the bias table or a matrix in L0C, the product is added to that."""
    chip = this_core().chip
    for memory, operand in (("L0C", {"dst": dst}), ("L0A", {"fm": fm}), ("L0B", {"filter": filter})):
        in_memory(memory, **operand)
    supported(same_dtype(fm=fm, filter=filter), _SUMS.keys() if chip.arch != 2002 else (int8, float16))
    total = _SUMS[fm.dtype]
    if dst.dtype is not total or (bias is not None and bias.dtype is not total):
        raise CompileError(f"The product of {fm.dtype} matrices, and its bias, must be {total}.")
    if bias is not None and bias.where != "L0C":
        in_memory("BIAS", bias=bias)
    params = params.read()
    m, n, k = map(wide, (params.m, params.n, params.k))
    branch(all_of(m > 0, n > 0, k > 0), lambda: _multiply(dst, fm, filter, bias, params))


def _multiply(
    dst: LocalTensor, fm: LocalTensor, filter: LocalTensor, bias: LocalTensor | None, params: MmadParams
) -> None:
    chip, total, per_block = this_core().chip, dst.dtype, BLOCK // fm.dtype.size
    m, n, k, plain = wide(params.m), wide(params.n), wide(params.k), _plain(chip)
    m1, n1, k1 = (
        wide((size + (unit - 1)) // unit) for size, unit in ((m, _SIDE), (n, _SIDE), (k, per_block))
    )
    pitch, columns = wide(k1 * per_block), wide(n1 * _SIDE)
    _require_room("fm", fm, m1 * k1 * _SIDE * BLOCK)
    _require_room("filter", filter, n1 * k1 * _SIDE * BLOCK)
    _require_room("dst", dst, m1 * n1 * _SIDE * _SIDE * total.size)

    def unfold_matrix() -> None:
        down, along = (1, m1) if chip.arch == 3510 else (k1, 1)  # Nz or Zz, in fractals
        rows = Axis(m1, _SIDE * pitch, down * _SIDE * per_block), Axis(_SIDE, pitch, per_block)
        _unfold(
            "fm",
            fm,
            plain.left,
            total,
            *rows,
            Axis(k1, per_block, along * _SIDE * per_block),
            Axis(per_block),
        )

    is_vector = (m == 1) & ((params.disable_gemv == 0) | (chip.arch != 3510))
    branch(is_vector, lambda: _unfold("fm", fm, plain.left, total, Axis(k)), unfold_matrix)
    depth = Axis(k1, per_block * columns, per_block * columns), Axis(per_block, columns, 1)
    _unfold("filter", filter, plain.right, total, *depth, Axis(columns, 1, per_block))
    emit(Product(total, plain.product, plain.left, plain.right, as_shape([m, columns, k]), pitch))

    inside = None if known(n % _SIDE) == 0 else cast(Lane(0) * _SIDE + Lane(2), int64) < n
    in_nz: list[Value] = [m1 * _SIDE * _SIDE, _SIDE, 1]

    def finish(start: LocalTensor | None) -> None:
        result = load(Access(plain.product, total, strides=(wide(_SIDE), columns, wide(1))))
        if start is not None:
            strides = [_SIDE, 0, 1] if start.where == "BIAS" else in_nz
            result = load(start.access("dst" if start is dst else "bias", strides, mask=inside)) + result
        store([n1, m, _SIDE], (dst.access("dst", in_nz, mask=inside, align=1024), result))

    def accumulate() -> None:
        if bias is not None or "BIAS" not in chip.memories:
            finish(bias or dst)
        else:
            branch(
                params.cmatrix_source != 0,
                lambda: finish(LocalTensor(total, TPosition.C2, 0)),
                lambda: finish(dst),
            )

    branch((params.cmatrix_init_val != 0) & (params.is_bias == 0), lambda: finish(None), accumulate)


def _without_bias(dst: LocalTensor, fm: LocalTensor, filter: LocalTensor, params: MmadParams) -> None:
    """`dst` in L0C (Nz) is `fm` in L0A (Zz; Nz on dav-3510) times `filter` in L0B (Zn)."""
    _with_bias(dst, fm, filter, None, params)


mmad = forms("mmad", "M", _without_bias, _with_bias)
