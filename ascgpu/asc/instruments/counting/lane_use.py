"""How many of the lanes that a vector instruction issues are active, worked out from its statements."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from math import prod

from ....chips import VECTOR
from ....dtypes import bool_, int64
from ....ir import ops
from ....ir.access import ZERO, Access, Load, Memory, Scope
from ....ir.arithmetic import maximum, where
from ....ir.builder import Cell
from ....ir.expr import Apply, Expr, known, walk
from ....ir.statements import Instruction, Map, Statement, descend, shape_of
from ...define import wide
from .ledger import Ledger, lanes_of

_NOT_IN_REPEATS = (
    "data_copy",
    "sort",
    "mrg_sort",
    "rp_sort",
    "proposal",
    "trans",
    "concat",
    "extract",
    "brcb",
    "bilinear",
)
"""How the names begin of what moves, sorts or mixes whole blocks, and so has no lanes to fill."""
_SOURCES = ("`src`", "`src0`")


@cache
def _high_level() -> frozenset[str]:
    from .... import asc

    return frozenset(set(dir(asc.adv)) - set(dir(asc)))


def is_high_level(call: Instruction) -> bool:
    """Whether the chip's library makes many instructions of it."""
    return call.pipe == "V" and call.name in _high_level()


class RepeatUse:
    """For an instruction on memory. Its lanes are those of its first source, or else of its destination."""

    def __init__(self, call: Instruction, visible: Collection[Memory], ledger: Ledger) -> None:
        found = [
            access
            for each in descend(call.body)
            for access in (*each.reads, *each.writes)
            if access.memory in visible and access.strides and access.bounds
        ]
        by_name = {access.bounds.operand: access for access in found if access.bounds}
        leader = next((name for name in (*_SOURCES, "`dst`") if name in by_name), None)
        self.leader = None if is_high_level(call) or call.name.startswith(_NOT_IN_REPEATS) else leader
        if self.leader:
            sizes = [by_name[name].dtype.size for name in (*_SOURCES, "`dst`") if name in by_name]
            self._ledger, self._per_repeat = ledger, VECTOR // max(sizes)
            self._active, self._repeats = Cell("active", int64), Cell("repeats", int64)

    def see(self, shape: Sequence[Expr], accesses: Collection[Access]) -> None:
        """Three axes are repeats, blocks and elements. Two are the rows of a reduction, in several goes."""
        leading = [each for each in accesses if each.bounds and each.bounds.operand == self.leader]
        if not (shape and leading):
            return
        active = sum((self._ledger.lanes(shape, each.mask) for each in leading), ZERO)
        self._active.set(self._active.get() + active)
        if len(shape) > 1:
            rows, before = where(lanes_of(shape) > 0, wide(shape[0]), ZERO), self._repeats.get()
            self._repeats.set(before + rows if len(shape) == 3 else maximum(before, rows))

    def result(self) -> dict[str, Expr]:
        if not self.leader:
            return {}
        active = self._active.get()
        filled = (active + (self._per_repeat - 1)) // self._per_repeat
        return {"active": active, "issued": maximum(filled, self._repeats.get()) * self._per_repeat}


class RegisterUse:
    """For instructions on registers. A `MaskReg` is scalars, so its test is known by its form."""

    def __init__(self, body: list[Statement]) -> None:
        self._flags = {
            store.access.memory
            for each in descend(body)
            for store in (each.stores if isinstance(each, Map) else ())
            if store.access.memory.scope is Scope.REGISTER and _is_truth(store.value)
        }
        """The registers in which comparisons leave a mask's lanes as 0s and 1s."""

    def of(self, call: Instruction) -> dict[Statement, tuple[int, Expr | None]]:
        """On each path through it, the one statement that has its lanes, with their number and mask."""
        mask_of = (lambda _: None) if call.name == "select" else self._mask  # which chooses, in every lane
        chosen = _on_each_path(call.body, lambda each: mask_of(each) is not None)
        return {each: (_width(each), mask_of(each)) for each in chosen}

    def _mask(self, statement: Statement) -> Expr | None:
        if not _width(statement):
            return None
        tests = [node for node in walk(statement.expressions, self._is_mask) if self._is_mask(node)]
        return tests[0] if tests else None

    def _is_mask(self, node: Expr) -> bool:
        if not (isinstance(node, Apply) and node.dtype is bool_ and node.varying):
            return False
        first, last = node.arguments[0], node.arguments[-1]
        is_leading = node.op is ops.LESS and not last.varying
        is_bit = node.op is ops.XOR and isinstance(first, Apply) and first.op is ops.EQUAL
        if not (is_leading or is_bit or (node.op is ops.WHERE and not first.varying)):
            return False
        return all(each.access.memory in self._flags for each in walk([node]) if isinstance(each, Load))


def _is_truth(value: Expr) -> bool:
    return isinstance(value, Apply) and value.op is ops.CONVERT and value.arguments[0].dtype is bool_


def _width(statement: Statement) -> int:
    """The lanes of a statement on a register, or 0."""
    extents = [known(each) for each in shape_of(statement)]
    return prod(extents) if isinstance(statement, Map) and extents and None not in extents else 0


def _on_each_path(body: list[Statement], is_masked: Callable[[Statement], bool]) -> Iterator[Statement]:
    for test in (is_masked, lambda each: _width(each) > 1):
        for statement in body:
            if test(statement):
                yield statement
                return
            if any(map(test, descend([statement]))):
                for nested in statement.bodies.values():
                    yield from _on_each_path(nested, is_masked)
                return
