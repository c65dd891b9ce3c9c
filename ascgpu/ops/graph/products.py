"""Matrix products. Those of int8 give int32."""

from __future__ import annotations

from typing import Annotated, TypeAlias

from ...dtypes import DType, float32, float64, int8, int32, int64
from .. import rules, xp
from ..families.matmul import require_product
from ..lazy.tensor import Tensor
from ..table import CHIP_FLOATS, Output
from . import op_type

_TYPES = (*CHIP_FLOATS, int8)
_Y = [Output("y", "returned")]
_Term: TypeAlias = Annotated[Tensor, (*CHIP_FLOATS, int32)]
Offsets: TypeAlias = Annotated[Tensor, (int8,)]


def refuse_offsets(offset_w: Tensor | None, offset_x: int) -> None:
    rules.not_implemented(offset_w=offset_w)
    rules.one_of("offset_x", offset_x, [0])


def result_type(x: Tensor, dtype: DType | None) -> DType:
    allowed = [int32] if x.dtype is int8 else [*dict.fromkeys([x.dtype, float32])]
    return rules.one_of("y.dtype", dtype or allowed[0], allowed)


def _product(dtype: DType | None, **operands: tuple[Tensor, bool]) -> Tensor:
    """Each operand comes with whether to transpose it."""
    for name, (x, _) in operands.items():
        rules.at_least(f"{name}.ndim", x.ndim, 2)
    matrices = {name: x.mT if transposed else x for name, (x, transposed) in operands.items()}
    require_product(**matrices)
    a, b = matrices.values()
    if a.dtype is int8:  # whose sums are exact in float64
        return xp.astype(xp.matmul(xp.astype(a, float64), xp.astype(b, float64)), int64)
    return xp.matmul(a, b, dtype)


def _require_matrices(**operands: Tensor) -> None:
    for name, each in operands.items():
        rules.has_rank(name, each, 2)


def _require_terms(product: Tensor, **terms: Tensor) -> None:
    for name, each in terms.items():
        rules.one_of(f"{name}.dtype", each.dtype, [int32] if product.dtype.is_integer else CHIP_FLOATS)


@op_type("BatchMatMulV2", _TYPES, 4, outputs=_Y)
def batch_mat_mul_v2(
    x1: Tensor,
    x2: Tensor,
    bias: _Term | None = None,
    offset_w: Offsets | None = None,
    adj_x1: bool = False,
    adj_x2: bool = False,
    offset_x: int = 0,
    *,
    dtype: DType | None = None,
) -> Tensor:
    refuse_offsets(offset_w, offset_x)
    dtype = result_type(x1, dtype)
    product = _product(dtype if bias is None else None, x1=(x1, adj_x1), x2=(x2, adj_x2))
    if bias is not None:
        _require_terms(product, bias=bias)
        rules.stretches_to("bias", bias, product.shape)
        product = product + bias
    return xp.astype(product, dtype)


@op_type("BatchMatMul", _TYPES, 2, outputs=_Y)
def batch_mat_mul(
    x1: Tensor, x2: Tensor, adj_x1: bool = False, adj_x2: bool = False, *, dtype: DType | None = None
) -> Tensor:
    return batch_mat_mul_v2(x1, x2, adj_x1=adj_x1, adj_x2=adj_x2, dtype=dtype)


@op_type("MatMulV2", _TYPES, 4, outputs=_Y)
def mat_mul_v2(
    x1: Tensor,
    x2: Tensor,
    bias: _Term | None = None,
    offset_w: Offsets | None = None,
    transpose_x1: bool = False,
    transpose_x2: bool = False,
    offset_x: int = 0,
    *,
    dtype: DType | None = None,
) -> Tensor:
    _require_matrices(x1=x1, x2=x2)
    return batch_mat_mul_v2(x1, x2, bias, offset_w, transpose_x1, transpose_x2, offset_x, dtype=dtype)


@op_type("MatMul", _TYPES, 3, outputs=_Y)
def mat_mul(
    x1: Tensor,
    x2: Tensor,
    bias: _Term | None = None,
    transpose_x1: bool = False,
    transpose_x2: bool = False,
    *,
    dtype: DType | None = None,
) -> Tensor:
    return mat_mul_v2(x1, x2, bias, None, transpose_x1, transpose_x2, dtype=dtype)


@op_type("GEMM", _TYPES, 5, outputs=_Y)
def gemm(
    a: Tensor,
    b: Tensor,
    c: _Term,
    alpha: _Term,
    beta: _Term,
    transpose_a: bool = False,
    transpose_b: bool = False,
    *,
    dtype: DType | None = None,
) -> Tensor:
    """As in BLAS, a NaN in `c` has no effect if `beta` is 0. With a float `c`, int8 gives that type."""
    _require_matrices(a=a, b=b)
    product = _product(None, a=(a, transpose_a), b=(b, transpose_b))
    if c.dtype is not int32:
        product = xp.astype(product, float32)
    _require_terms(product, c=c, alpha=alpha, beta=beta)
    rules.stretches_to("c", c, product.shape)
    rules.has_shape("alpha", alpha, [], [1])
    rules.has_shape("beta", beta, [], [1])
    dtype = rules.one_of("y.dtype", dtype or c.dtype, [int32] if c.dtype is int32 else CHIP_FLOATS)
    return xp.astype(alpha * product + xp.where(beta == 0, 0, beta * c), dtype)
