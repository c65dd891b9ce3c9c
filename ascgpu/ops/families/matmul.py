"""Matrix products. Sums are float32, and are rounded once, to the output's own type."""

from __future__ import annotations

from typing import Annotated, TypeAlias

from ...dtypes import DType, bfloat16, float16, float32
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Factor
from ..table import CHIP_FLOATS, Output, operator
from . import cube

Addend: TypeAlias = Annotated[Tensor, CHIP_FLOATS]
"""It has no say in the matrices' type, and so none in what `cube_math_type` does to them."""

_OUT = [Output("out", "returned")]
_MODES = {float32: range(5), float16: (0, 1, 2, 4), bfloat16: (0, 1, 4)}
_BATCH_MODES = dict.fromkeys(CHIP_FLOATS, range(4))
_ADDING_BATCH_MODES = dict.fromkeys(CHIP_FLOATS, range(5))


def require_product(**operands: Tensor) -> None:
    """That the first can be multiplied by the second."""
    (left, a), (right, b) = operands.items()
    depth, other = a.shape[-1], b.shape[-min(b.ndim, 2)]
    rules.require(
        depth == other,
        f"`{left}` {list(a.shape)} has rows of {depth}, and `{right}` {list(b.shape)} has columns of {other};"
        " they must be equally long",
    )


def _operands(rank: int, cube_math_type: int, modes: cube.Modes, **operands: Tensor) -> tuple[Tensor, Tensor]:
    for name, each in operands.items():
        rules.has_rank(name, each, rank)
    require_product(**operands)
    a, b = (cube.operand(each, cube_math_type, modes) for each in operands.values())
    return a, b


def _out_type(dtype: DType | None, *inputs: Tensor) -> DType:
    return rules.one_of("out.dtype", dtype or xp.result_type(*inputs), CHIP_FLOATS)


def _added(self: Tensor, a: Tensor, b: Tensor, beta: float, alpha: float, dtype: DType) -> Tensor:
    product = xp.matmul(a, b)
    rules.stretches_to("self", self, product.shape)
    return xp.astype(alpha * product + beta * self if beta else alpha * product, dtype)


@operator("Matmul", CHIP_FLOATS, outputs=_OUT, trailing="cube_math_type")
def matmul(self: Tensor, mat2: Tensor, cube_math_type: int = 0, *, dtype: DType | None = None) -> Tensor:
    """`self @ mat2`, of vectors, matrices, or stacks of matrices that broadcast.

    `cube_math_type` 1 and 3 round float32 operands to HFLOAT32 (10 fraction bits), and 2 to float16.
    """
    for name, each in (("self", self), ("mat2", mat2)):
        rules.has_rank(name, each, *range(1, 7))
    require_product(self=self, mat2=mat2)
    a, b = self, mat2
    if a.ndim == b.ndim == 1:
        rules.one_of("cube_math_type", cube_math_type, _MODES[float32])
    else:
        a, b = (cube.operand(each, cube_math_type, _MODES) for each in (a, b))
    product = xp.matmul(
        a[None] if a.ndim == 1 else a, b[:, None] if b.ndim == 1 else b, _out_type(dtype, self)
    )
    return xp.squeeze(product, [axis for axis, each in ((-2, a), (-1, b)) if each.ndim == 1])


@operator("Mm", CHIP_FLOATS, outputs=_OUT, trailing="cube_math_type")
def mm(self: Tensor, mat2: Tensor, cube_math_type: int = 0, *, dtype: DType | None = None) -> Tensor:
    """`self @ mat2`, of two matrices."""
    return xp.matmul(*_operands(2, cube_math_type, _MODES, self=self, mat2=mat2), _out_type(dtype, self))


@operator("BatchMatMul", CHIP_FLOATS, outputs=_OUT, trailing="cube_math_type")
def batch_mat_mul(
    self: Tensor, mat2: Tensor, cube_math_type: int = 0, *, dtype: DType | None = None
) -> Tensor:
    """`self @ mat2`, of two stacks of matrices; a stack of one broadcasts."""
    operands = _operands(3, cube_math_type, _BATCH_MODES, self=self, mat2=mat2)
    return xp.matmul(*operands, _out_type(dtype, self))


@operator("Addmm", CHIP_FLOATS, outputs=_OUT, in_place=True, trailing="cube_math_type")
def addmm(
    self: Addend,
    mat1: Tensor,
    mat2: Tensor,
    beta: Factor = 1,
    alpha: Factor = 1,
    cube_math_type: int = 0,
    *,
    dtype: DType | None = None,
) -> Tensor:
    """`beta * self + alpha * (mat1 @ mat2)`, of matrices.

    If `beta` is 0 then `self` is not read, so a NaN in it has no effect.
    """
    operands = _operands(2, cube_math_type, _MODES, mat1=mat1, mat2=mat2)
    return _added(self, *operands, beta, alpha, _out_type(dtype, self, mat1))


@operator("Baddbmm", CHIP_FLOATS, outputs=_OUT, in_place=True, trailing="cube_math_type")
def baddbmm(
    self: Addend,
    batch1: Tensor,
    batch2: Tensor,
    beta: Factor = 1,
    alpha: Factor = 1,
    cube_math_type: int = 0,
    *,
    dtype: DType | None = None,
) -> Tensor:
    """`beta * self + alpha * (batch1 @ batch2)`, of stacks of matrices.

    If `beta` is 0 then `self` is not read, so a NaN in it has no effect.
    """
    operands = _operands(3, cube_math_type, _ADDING_BATCH_MODES, batch1=batch1, batch2=batch2)
    return _added(self, *operands, beta, alpha, _out_type(dtype, self, batch1))
