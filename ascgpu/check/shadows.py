"""The shadow of an expression: a word of its size, whose set bits are those of it that are undefined."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import NamedTuple

from ..dtypes import DType, bool_, unsigned
from ..ir import ops
from ..ir.access import Access, Load
from ..ir.arithmetic import Arbitrary, bitcast, cast, const, reapply, where
from ..ir.expr import Apply, Expr, Var, known, walk

_FEW_BITS = 8
"""A factor with no more set bits than this is followed as that many shifts."""


class _Shadow(NamedTuple):
    """Two sets of leaves, a bit for each, let a long formula's shadow collapse to a test of its inputs."""

    bits: Expr
    possible: int = 0
    """It is defined unless one of these is not."""
    certain: int = 0
    """It is not defined if any of these is not."""


def shadow_type(dtype: DType) -> DType:
    return dtype if dtype is bool_ else unsigned(dtype.size)


def spread(flag: Expr, dtype: DType) -> Expr:
    """The shadow of a value that is wholly undefined where a flag holds."""
    return flag if dtype is bool_ else -cast(flag, unsigned(dtype.size))


def _as_bits(value: Expr) -> Expr:
    return bitcast(value, shadow_type(value.dtype))


class Shadows:
    """Those of one statement's expressions. It is given the shadows of variables, and of memory's lanes."""

    def __init__(self, variable: Callable[[Var], Expr | None], load: Callable[[Access], Expr | None]) -> None:
        self._variable, self._load = variable, load
        self._done: dict[Expr, _Shadow] = {}
        self._leaves: list[Expr] = []
        """Whether each is undefined."""

    def of(self, root: Expr) -> Expr:
        for node in walk([root], self._done.__contains__):
            if node not in self._done:
                self._done[node] = self._shadow(node)
        return self._done[root].bits

    def undefined(self, node: Expr | None) -> Expr:
        """Whether any of its bits is."""
        return const(False, bool_) if node is None else cast(self.of(node), bool_)

    def astray(self, access: Access) -> Expr:
        """Whether a lane's address is undefined. With bounds it is not: their check has looked at it."""
        wild = self.undefined(None if access.bounds else access.index)
        return wild if access.mask is None else wild & access.mask

    def _shadow(self, node: Expr) -> _Shadow:
        nothing = const(0, shadow_type(node.dtype))
        if isinstance(node, Apply):
            operands = [self._done[each] for each in node.arguments]
            if any(each.possible for each in operands):
                found = self._by_bits(node, *operands) or self._whole(node.dtype, *operands)
                return _Shadow(nothing) if known(found.bits) == 0 else found
        bits = None
        if isinstance(node, Arbitrary):
            bits = ~nothing
        elif isinstance(node, Var):
            bits = self._variable(node)
        elif isinstance(node, Load):
            held, unsure = (
                self._load(node.access),
                self.astray(node.access) | self.undefined(node.access.mask),
            )
            bits = (nothing if held is None else cast(held, nothing.dtype)) | spread(unsure, node.dtype)
        if bits is None or known(bits) == 0:
            return _Shadow(nothing)
        leaf = 1 << len(self._leaves)
        self._leaves.append(cast(bits, bool_))
        return _Shadow(bits, leaf, leaf)

    def _any(self, *operands: _Shadow) -> Expr:
        certain = reduce(or_, (each.certain for each in operands))
        flags = [flag for number, flag in enumerate(self._leaves) if certain >> number & 1]
        flags += [cast(each.bits, bool_) for each in operands if each.possible & ~certain]
        return reduce(or_, flags, const(False, bool_))

    def _whole(self, dtype: DType, *operands: _Shadow) -> _Shadow:
        _, possible, certain = zip(*operands, strict=True)
        return _Shadow(spread(self._any(*operands), dtype), reduce(or_, possible), reduce(or_, certain))

    def _by_bits(self, node: Apply, first: _Shadow, *rest: _Shadow) -> _Shadow | None:
        """None for an operation whose result is wholly undefined if any bit of an operand is."""
        op, source, word = node.op, node.arguments[0].dtype, shadow_type(node.dtype)
        if op is ops.REINTERPRET:
            return first
        if op is ops.WHERE:
            return self._choice(node, first, *rest)
        if "float" in (source.kind, node.dtype.kind):
            return None
        if op is ops.CONVERT:
            bits = cast(bitcast(first.bits, source), word)
            return _Shadow(bits, first.possible, first.certain * (word.size >= source.size))
        if op is ops.NEGATE:
            return first._replace(bits=first.bits | -first.bits)
        (second,), (left, right) = rest, node.arguments
        possible, either = first.possible | second.possible, first.bits | second.bits
        match node:  # `a ^ (a ^ b) & mask` takes each bit from just one of the two
            case Apply(ops.XOR, (one, Apply(ops.AND, (Apply(ops.XOR, (again, other)), mask)))) if (
                one is again
            ):
                chosen = first.bits & ~_as_bits(mask) | self._done[other].bits & _as_bits(mask)
                return _Shadow(chosen | self._done[mask].bits, possible)
        if op in (ops.XOR, ops.ADD, ops.SUBTRACT):
            return _Shadow(either, possible, first.certain | second.certain)
        if op in (ops.AND, ops.OR):
            lets_left, lets_right = (_as_bits(each if op is ops.AND else ~each) for each in (right, left))
            bits = first.bits & (lets_left | second.bits) | second.bits & lets_right
            return _Shadow(bits, possible, (first.certain & second.certain) * (word is bool_))
        if op in (ops.SHIFT_LEFT, ops.SHIFT_RIGHT):
            shifted = _as_bits(reapply(node, [bitcast(first.bits, source), right]))
            return _Shadow(shifted | spread(self._any(second), word), possible, second.certain)
        if op is ops.EQUAL:
            return _Shadow(self._any(first, second) & (_as_bits(left ^ right) & ~either == 0), possible)
        if op is ops.MULTIPLY:
            return _Shadow(self._product(left, right, first, second), possible)
        return None

    def _choice(self, node: Apply, condition: _Shadow, chosen: _Shadow, other: _Shadow) -> _Shadow:
        possible = chosen.possible | other.possible
        whole = self._whole(node.dtype, condition)
        if not possible & ~condition.certain:
            return whole
        bits = where(node.arguments[0], chosen.bits, other.bits) | whole.bits
        return _Shadow(bits, possible | whole.possible, whole.certain | chosen.certain & other.certain)

    def _product(self, left: Expr, right: Expr, first: _Shadow, second: _Shadow) -> Expr:
        factor = None if second.possible else known(right)
        if factor is not None and factor > 0 and factor.bit_count() <= _FEW_BITS:
            return reduce(or_, (first.bits << at for at in range(factor.bit_length()) if factor >> at & 1))
        neither_is_zero = (_as_bits(left) | first.bits != 0) & (_as_bits(right) | second.bits != 0)
        return spread(self._any(first, second) & neither_is_zero, left.dtype)
