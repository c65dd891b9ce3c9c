"""Which global memory a launch is sure to use, from its numbers alone.

The first and the last block are followed for a short while, with every loaded value unknown. It is asked only
when a call on another stream, or the host, uses the same allocation with nothing to order the two.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ..check.footprints import is_regular
from ..drivers.libraries import Layout
from ..ir import statements as ir
from ..ir.access import GLOBAL, Access, Load
from ..ir.arithmetic import const, reapply
from ..ir.expr import SLOT, SLOTS, SUBCORE, Apply, Const, Expr, Lane, known, substitute
from ..runtime.touches import Footprint, Touch
from .assembly import BLOCKS
from .parameters import Parameters

_STEPS = 1500
"""Statements that one core is followed for."""
_FAR = 1 << 48
"""The size of each pointer's memory. The bases are its multiples."""


class _Jump(Exception):
    def __init__(self, label: ir.Label | None) -> None:
        self.label = label
        """None if it is not known whether there is a jump, or where to."""


class _Stop(Exception):
    pass


class Rehearsals:
    def __init__(self, program: ir.Program, parameters: Parameters, fixed: dict[Expr, Expr]) -> None:
        self._program, self._parameters, self._fixed = program, parameters, fixed
        self._inputs = [each for group in parameters.inputs for each in group]
        self._rehearse = lru_cache(1024)(self._rehearsed)

    def touches(self, name: str, blocks: int, *numbers: Any) -> list[Touch]:
        """Those through one pointer, from its address on."""
        alike = list(numbers)
        for count, index in enumerate(self._parameters.bases, 1):
            alike[index : index + 3] = count * _FAR, _FAR, 0
        return [each for each in self._rehearse(blocks, *alike) if each.footprint.name == name]

    def _rehearsed(self, blocks: int, *numbers: Any) -> list[Touch]:
        values = {BLOCKS: const(blocks, BLOCKS.dtype), SLOTS: const(blocks, SLOTS.dtype), **self._fixed}
        for each, number in zip(self._inputs, numbers, strict=True):
            values[each] = Const(each.dtype.storage.type(number), each.dtype)
        parameters = zip(self._parameters.names, self._parameters.inputs, self._parameters.kinds, strict=True)
        names = {known(values[group[0]]): name for name, group, kind in parameters if kind.role == "pointer"}
        touches: dict[Touch, None] = {}
        for block in {0, blocks - 1}:
            for subcore in range(self._program.subcores):
                core = _Core(
                    values | {SLOT: const(block, SLOT.dtype), SUBCORE: const(subcore, SUBCORE.dtype)}, names
                )
                touches |= dict.fromkeys(core.follow(self._program.body))
        return sorted(touches, key=lambda each: (not each.footprint.exact, not each.footprint.written))


class _Core:
    def __init__(self, values: dict[Expr, Expr], names: dict[int, str]) -> None:
        self._values, self._names, self._steps = values, names, _STEPS
        self._firsts: dict[tuple[str, bool, bool], Touch] = {}
        """By the pointer's name, whether it is a write, and whether it is exact."""

    def follow(self, body: list[ir.Statement]) -> Iterable[Touch]:
        try:
            self._run(body)
        except _Stop:
            self._pass_over(body)
        return self._firsts.values()

    def _value(self, expression: Expr) -> Expr:
        """In the first lane. It is a constant if it is known."""

        def fold(node: Expr) -> Expr:
            if isinstance(node, Apply):
                return reapply(node, node.arguments)
            return const(0, node.dtype) if isinstance(node, Lane) else self._values.get(node, node)

        return substitute([expression], fold, lambda node: isinstance(node, Load))[0]

    def _number(self, expression: Expr | None, default: int = 0) -> Any:
        return default if expression is None else known(self._value(expression))

    def _run(self, body: list[ir.Statement]) -> None:
        for statement in body:
            self._step()
            self._note(statement, is_reached=True)
            if isinstance(statement, ir.Assigning):
                value = self._value(statement.value) if isinstance(statement, ir.Assign) else None
                self._values[statement.target] = value if isinstance(value, Const) else statement.target
            elif isinstance(statement, ir.Break):
                raise _Jump(statement.label)
            elif isinstance(statement, ir.If):
                if (condition := self._number(statement.condition)) is not None:
                    self._run(statement.then if condition else statement.otherwise)
                else:
                    self._pass_over([statement])
            elif isinstance(statement, ir.Block):
                self._run_block(statement)
            elif isinstance(statement, ir.Region):
                self._run(statement.body)
                while isinstance(statement, ir.Loop):
                    self._step()
                    self._run(statement.body)

    def _step(self) -> None:
        self._steps -= 1
        if self._steps < 0:
            raise _Stop

    def _run_block(self, block: ir.Block) -> None:
        try:
            self._run(block.body)
        except _Jump as jump:
            if jump.label is None:
                self._pass_over([block])
            elif jump.label is not block.label:
                raise

    def _pass_over(self, body: list[ir.Statement]) -> None:
        """Allow for all that some statements may do."""
        statements = list(ir.descend(body))
        for statement in statements:
            if isinstance(statement, ir.Assigning):
                self._values.pop(statement.target, None)
        self._note_possible(body)
        labels = {each.label for each in statements if isinstance(each, ir.Break)}
        if labels - {each.label for each in statements if isinstance(each, ir.Block)}:
            raise _Jump(None)

    def _note_possible(self, body: list[ir.Statement]) -> None:
        for statement in body:
            self._note(statement, is_reached=False)
            bodies = list(statement.bodies.values())
            if isinstance(statement, ir.If) and (condition := self._number(statement.condition)) is not None:
                bodies = [statement.then if condition else statement.otherwise]
            for nested in bodies:
                self._note_possible(nested)

    def _note(self, statement: ir.Statement, *, is_reached: bool) -> None:
        for written, accesses in ((False, statement.reads), (True, statement.writes)):
            for access in accesses:
                name = self._names.get(self._number(access.base)) if access.memory is GLOBAL else None
                if name is None or (name, written, True) in self._firsts:
                    continue
                shape = [self._number(each) for each in ir.shape_of(statement)] if is_reached else [None]
                if any(extent is not None and extent <= 0 for extent in shape):
                    continue
                anywhere = Touch(0, Footprint(name, written, _FAR, exact=False))
                start, footprint = (
                    None not in shape and self._exactly(name, written, access, shape)
                ) or anywhere
                footprint = footprint._replace(atomic=isinstance(statement, ir.Map) and statement.atomic)
                self._firsts.setdefault((name, written, footprint.exact), Touch(start, footprint))

    def _exactly(self, name: str, written: bool, access: Access, shape: list[Any]) -> Touch | None:
        """All its lanes where they are regular, and else the first."""
        offset, index = self._number(access.offset), self._number(access.index)
        if offset is None or index is None or not self._number(access.mask, True):
            return None
        strides = [self._number(each) for each in access.strides]
        if not is_regular(access) or not all(each is not None and each >= 0 for each in strides):
            strides = []
        start = offset + index * access.dtype.size
        layout = Layout(access.dtype, tuple(shape[: len(strides)]), tuple(strides))
        return Touch(start, Footprint.of(name, written, layout)) if start >= 0 else None
