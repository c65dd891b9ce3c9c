"""Choosing each core's share of a product, and the base block.

The results are valid for the chip, but they are not the numbers that CANN's tuned search would give.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from math import lcm, prod
from typing import NamedTuple

from ....chips import BLOCK, SIDE, Chip
from ...adv.matmul_tiling import UNSET, Shape, buffering
from ...adv.matmul_types import Types
from ...enums import memory_at
from ...instructions.types import per_block
from ...matmul_enums import CubeFormat

FREE = Shape(UNSET, UNSET, UNSET)
_FAVOURITE = Shape(128, 256, 128)
"""The largest base block that is chosen freely."""
_EDGE_COST = 32
"""Loading a row or a column of an operand, against computing one element of C."""


class Impossible(Exception):
    """No tiling meets the request. The message says why."""


@dataclass
class Limits:
    """What was asked of a shape. A size that is not positive asks nothing."""

    exactly: Shape = FREE
    least: Shape = FREE
    most: Shape = FREE
    multiple_of: Shape = FREE


@dataclass
class Request:
    cores: int = 1
    splits_k: bool = False
    has_bias: bool = False
    scale_vector: bool = False
    share: Limits = field(default_factory=Limits)
    base: Limits = field(default_factory=Limits)
    space: dict[str, int] = field(default_factory=dict)
    """Bytes, of the memories that the product may not have all of."""


class Plan(NamedTuple):
    share: Shape
    cores: Shape
    """How many lie along each axis."""
    base: Shape
    buffers: dict[str, int]


def _pieces(size: int, piece: int) -> int:
    return -(-size // piece)


def _round_up(size: int, unit: int) -> int:
    return _pieces(size, unit) * unit


class Planner:
    def __init__(self, chip: Chip, types: Types, shape: Shape, request: Request) -> None:
        self.chip, self.types, self.shape, self.request = chip, types, shape, request
        self.space = {name: min(size, request.space.get(name, size)) for name, size in chip.memories.items()}
        # An axis along which an operand's rows run is cut only between 32-byte blocks.
        row = max(SIDE, per_block(types.a.dtype))
        self.units = Shape(row if types.a.is_trans else SIDE, SIDE if types.b.is_trans else row, row)

    def plan(self) -> Plan:
        fixed = self.request.base.exactly
        if any(side > 0 and side % SIDE for side in fixed):
            raise Impossible(f"the fixed base block {tuple(fixed)} is not made of {SIDE} x {SIDE} fractals")
        share = min(self._shares(), key=self._cost, default=None)
        if share is None:
            raise Impossible(
                f"{tuple(self.shape)} cannot be shared among {self.request.cores} cores within the limits "
                "on the single-core shape and on the base block"
            )
        for base in sorted(product(*map(self._sides, range(3), share)), key=self._merit, reverse=True):
            if buffers := self._buffers(Shape(*base), share):
                return Plan(share, self._cores(share), Shape(*base), buffers)
        raise Impossible("no base block within the limits fits the buffers")

    def _cores(self, share: Shape) -> Shape:
        return Shape(*map(_pieces, self.shape, share))

    def _cost(self, share: Shape) -> tuple[int, int]:
        return (share.m * share.n + _EDGE_COST * (share.m + share.n)) * share.k, prod(self._cores(share))

    def _shares(self) -> Iterator[Shape]:
        cores = min(self.request.cores, self.chip.vector_cores)
        most = Shape(cores, cores, cores if self.request.splits_k else 1)
        for share in product(*map(self._lengths, range(3), most)):
            if prod(self._cores(Shape(*share))) <= cores:
                yield Shape(*share)

    def _lengths(self, axis: int, cores: int) -> list[int]:
        """What a share can be along one axis."""
        limits, size, fixed = self.request.share, self.shape[axis], self.request.base.exactly[axis]
        unit = lcm(self.units[axis], max(fixed, 1), max(limits.multiple_of[axis], 1))
        if axis == 1 and self.types.c.format is not CubeFormat.ND:
            unit = lcm(unit, per_block(self.types.c.dtype))
        shortest = (max(_pieces(size, count), limits.least[axis]) for count in range(1, cores + 1))
        lengths = {min(_round_up(length, unit), size) for length in shortest}
        if limits.exactly[axis] > 0:
            lengths = {min(limits.exactly[axis], size)}
        longest = limits.most[axis] if limits.most[axis] > 0 else size
        return [
            length
            for length in sorted(lengths)
            if length <= longest
            and _pieces(size, length) <= cores
            and fixed <= _round_up(length, self.units[axis])
        ]

    def _sides(self, axis: int, share: int) -> list[int]:
        """What the base block can be along one axis."""
        limits, unit = self.request.base, self.units[axis]
        if limits.exactly[axis] > 0:
            return [limits.exactly[axis]]
        least = _round_up(max(limits.least[axis], 1), unit)
        most = _round_up(limits.most[axis], unit) if limits.most[axis] > 0 else max(_FAVOURITE[axis], least)
        return list(range(least, min(most, max(least, _round_up(share, unit))) + 1, unit))

    def _merit(self, base: tuple[int, ...]) -> tuple[int, bool, int]:
        """The largest block of C, and then the deepest that still lets L0A and L0B be double-buffered."""
        m, n, k = base
        nbytes = max(m, n) * k * BLOCK // per_block(self.types.a.dtype)
        doubled = 2 * nbytes <= self.space["L0A"]
        return m * n, doubled, k if doubled else -k

    def _buffers(self, base: Shape, share: Shape) -> dict[str, int]:
        types, request, space = self.types, self.request, self.space
        bias = request.has_bias * base.n * types.total.size
        in_ub = memory_at(types.c.position, self.chip.arch) == "UB"
        if bias > space.get("BIAS", bias) or in_ub * base.m * base.n * types.c.dtype.size > space["UB"]:
            return {}
        l1_size = space["L1"] - bias - request.scale_vector * base.n * 8
        return buffering(types, base, share.k, self.chip, l1_size, space["L0C"])
