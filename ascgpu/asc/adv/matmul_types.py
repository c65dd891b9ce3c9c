"""What a `Matmul`'s matrices can be, on each chip. The host's tiling keeps to the same rules."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from ...chips import Chip
from ...dtypes import (
    DType,
    bfloat16,
    float8_e4m3fn,
    float8_e5m2,
    float16,
    float32,
    hifloat8,
    int4x2,
    int8,
    int32,
)
from ..enums import TPosition, memory_at
from ..matmul_enums import CubeFormat, LayoutMode
from ..signatures import Flag, check_argument

_FLOATS = (float16, bfloat16, float32)
_FP8 = (float8_e4m3fn, float8_e5m2)
_OF_FLOATS = {float32: _FLOATS, float16: (*_FLOATS, int8), bfloat16: (*_FLOATS, int8)}
_RESULTS: dict[int, dict[DType, tuple[DType, ...]]] = {
    2002: {float16: (float16, float32), int8: (int32, float16, int8)},
    2201: _OF_FLOATS | {int8: (int32, float16, int8), int4x2: (int32, float16)},
    3510: _OF_FLOATS | {int8: (int32, float16, bfloat16, int8)} | dict.fromkeys((*_FP8, hifloat8), _FLOATS),
}
_FORMATS = {
    "A": (CubeFormat.ND, CubeFormat.NZ, CubeFormat.VECTOR),
    "B": (CubeFormat.ND, CubeFormat.NZ),
    "C": (CubeFormat.ND, CubeFormat.NZ, CubeFormat.ND_ALIGN),
}


@dataclass(frozen=True)
class MatmulType:
    """With `is_trans`, the matrix may be given transposed: A as K x M, and B as N x K."""

    position: TPosition
    format: CubeFormat
    dtype: DType
    is_trans: bool = False
    layout: LayoutMode = LayoutMode.NONE

    def __post_init__(self) -> None:
        hints = {"position": TPosition, "format": CubeFormat, "dtype": DType, "is_trans": Flag}
        for name, hint in (hints | {"layout": LayoutMode}).items():
            object.__setattr__(self, name, check_argument(name, getattr(self, name), hint))


class Types(NamedTuple):
    a: MatmulType
    b: MatmulType
    c: MatmulType
    bias: MatmulType

    @property
    def total(self) -> DType:
        """The type in which products are summed."""
        return int32 if self.a.dtype in (int8, int4x2) else float32

    @property
    def needs_scale(self) -> bool:
        return self.c.dtype is not int32 if self.total is int32 else self.c.dtype is int8

    def objection(self, chip: Chip) -> str | None:
        """Why the chip cannot multiply these, if it cannot."""
        a, b, c, results = self.a.dtype, self.b.dtype, self.c.dtype, _RESULTS[chip.arch]
        if a not in results:
            return f"on {chip} A can be {_either(*results)}, not {a}"
        if a is not b and not (a in _FP8 and b in _FP8):
            return f"A is {a}, so B cannot be {b}"
        if c not in results[a]:
            return f"on {chip} the product of {a} matrices can be {_either(*results[a])}, not {c}"
        for (name, formats), kind in zip(_FORMATS.items(), self, strict=False):
            memories = ("GM", "UB", "L1", *(("L0C",) if name == "C" else ()))
            if (memory := memory_at(kind.position, chip.arch)) not in memories:
                return f"{name} can be in {_either(*memories)}, not in {memory}"
            if chip.arch == 3510 and memory == "GM":
                formats += (CubeFormat.COLUMN_MAJOR,)
            if kind.format not in formats:
                return (
                    f"here {name} can be {_either(*(each.name for each in formats))}, not {kind.format.name}"
                )
        return None

    def objection_to_bias(self, chip: Chip) -> str | None:
        allowed = (int32,) if self.total is int32 else _FLOATS if chip.arch == 3510 else (float16, float32)
        if self.bias.dtype in allowed:
            return None
        return (
            f"on {chip} the bias of {self.a.dtype} matrices can be {_either(*allowed)}, not {self.bias.dtype}"
        )


def _either(*choices: object) -> str:
    return " or ".join(map(str, choices))
