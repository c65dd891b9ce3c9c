"""What `cubeMathType` does to the operands of the operators that run on a chip's cube unit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ...dtypes import DType, float16, float32, int32
from ...formulas.hfloat32 import round_to_hfloat32
from .. import rules, xp
from ..lazy.tensor import Tensor

KEEP_DTYPE, ALLOW_FP32_DOWN_PRECISION, USE_FP16, USE_HF32, USE_FP32_ADD = range(5)

Modes = Mapping[DType, Sequence[int]]
"""For each type, the values that an operator accepts."""


def operand(x: Tensor, cube_math_type: int, modes: Modes) -> Tensor:
    """`x` as the cube unit reads it. Sums are float32 in every mode, so `USE_FP32_ADD` changes nothing."""
    rules.require(
        cube_math_type in modes[x.dtype],
        f"`cube_math_type` is {cube_math_type}; for {x.dtype} it can be {rules.listing(modes[x.dtype])}",
    )
    if x.dtype is not float32 or cube_math_type in (KEEP_DTYPE, USE_FP32_ADD):
        return x
    return xp.astype(x, float16) if cube_math_type == USE_FP16 else _hfloat32(x)


def _hfloat32(x: Tensor) -> Tensor:
    """As Ascend 950 has it."""
    return xp.reinterpret(round_to_hfloat32(xp.reinterpret(x, int32), 3510), float32)
