"""What C and CUDA do alike with a row: a stage for each fold, then one that writes.

A stage works on a *strip* of `V` lanes at a time. Index `i<axis>` is that of the strip's first lane.
"""

from __future__ import annotations

import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import NamedTuple

from ....dtypes import DType, bool_
from ....ir.expr import Apply, Const, Expr, walk
from ....ir.ops import Op
from ....ir.sweep import Element, Fold, Number, Position, Sweep, Write, identity
from ..syntax import braces, c_type, indent, literal, operation, temporary


class Geometry(NamedTuple):
    values: Sequence[int]
    """One for each of the schedule's `geometry_names`."""
    slots: int
    """How many host threads or CUDA blocks there is work for."""
    threads: int = 0
    """In a CUDA block."""


@dataclass
class Strip:
    """The text of one strip: loads ahead of the lanes, each lane's work, and stores after them."""

    texts: dict[Expr, str]
    scalar: bool = False
    """Whether this is no strip but one value for the whole row."""
    before: list[str] = field(default_factory=list)
    lane: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)


def memory_type(dtype: DType) -> str:
    return "u8" if dtype is bool_ else c_type(dtype)  # not every byte is a valid bool


def combined(how: Op, dtype: DType, left: str, right: str) -> str:
    operand = identity(how, dtype)
    return operation(Apply(how, (operand, operand), dtype), left, right)


class Schedule(ABC):
    variant: object = None
    """What its code depends on besides the sweep's form."""
    lane_exists = ""
    """What to put before a lane's effect, if strips can have spare lanes."""
    row_exists = ""
    once_per_row = ""

    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self.folded = range(sweep.kept, len(sweep.shape))
        self._known: dict[Expr, str] = {}
        """Narrow values that earlier stages have left."""
        self._names = 0

    @property
    @abstractmethod
    def geometry_names(self) -> tuple[str, ...]: ...

    @abstractmethod
    def geometry(self, width: int) -> Geometry: ...

    @abstractmethod
    def source(self) -> str: ...

    @abstractmethod
    def lanes(self, lines: list[str]) -> list[str]:
        """A loop of `v` over a strip."""

    @abstractmethod
    def strips(self, lines: list[str]) -> list[str]:
        """A loop over the strips of the last folded axis."""

    @abstractmethod
    def lane_index(self) -> str:
        """How far lane `v` is from the strip's first."""

    @abstractmethod
    def load(self, strip: Strip, element: Element) -> str: ...

    @abstractmethod
    def store(self, strip: Strip, write: Write) -> str:
        """The statement by which a lane writes. Its value is worked out at once."""

    @abstractmethod
    def fold_along(self, fold: Fold, total: str, stage: Callable[[str], list[str]]) -> list[str]:
        """Define `total`. `stage` gives the loop that combines each lane into the accumulator named."""

    @property
    def cost(self) -> int:
        """Roughly, in bytes moved."""
        return prod(self.sweep.shape) * (len(self.sweep.nodes) + 8)

    def arguments(self, geometry: Sequence[int]) -> bytes:
        """The argument struct, from after its pointers."""
        sweep = self.sweep
        strides = [stride for leaf in sweep.leaves for stride in sweep.strides[leaf]]
        extras = [leaf.step if isinstance(leaf, Element) else leaf.offset for leaf in sweep.leaves]
        words = [*geometry, *sweep.shape, *strides, *extras]
        numbers = (each.value.tobytes().ljust(8, b"\0") for each in sweep.numbers)
        return struct.pack(f"={len(words)}q", *words) + b"".join(numbers)

    def argument_struct(self) -> list[str]:
        sweep, number = self.sweep, self.number
        fields = [
            *(f"{memory_type(each.dtype)} *p{number[each]};" for each in sweep.elements),
            f"i64 {', '.join(self.geometry_names)}, n[{len(sweep.shape)}];",
            f"i64 s[{len(sweep.leaves)}][{len(sweep.shape)}];",
            f"i64 extra[{len(sweep.leaves)}]; /* a position's offset, or an index's step */",
            *(f"CELL {c_type(each.dtype)} x{index};" for index, each in enumerate(sweep.numbers)),
        ]
        packed = 8 * len(sweep.elements) + len(self.arguments([0] * len(self.geometry_names)))
        check = f'static_assert(sizeof(Arguments) == {packed}, "as packed");'
        return ["typedef struct {", *indent(fields), "} Arguments;", check]

    @cached_property
    def number(self) -> dict[Expr, int]:
        return {leaf: index for index, leaf in enumerate(self.sweep.leaves)}

    def name(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def stride(self, leaf: Position, axis: int) -> str:
        step = self.sweep.step(leaf) if axis == self.sweep.lane_axis else None
        return f"in.s[{self.number[leaf]}][{axis}]" if step is None else str(step)

    def place(self, leaf: Position, lane: str = "") -> str:
        """A leaf's position at the strip's first lane, or so many lanes further."""
        sweep = self.sweep
        axes = range(len(sweep.shape) if sweep.is_wide(leaf) else sweep.kept)
        factors = [(f"i{axis}", self.stride(leaf, axis)) for axis in axes]
        factors += [(lane, self.stride(leaf, sweep.lane_axis))] * bool(lane)
        return (
            " + ".join(index if by == "1" else f"{index} * {by}" for index, by in factors if by != "0") or "0"
        )

    def at(self, element: Element, lane: str = "") -> str:
        return f"in.p{self.number[element]}[{self.place(element, lane)}]"

    def row(self) -> list[str]:
        """All that is done for one row, or for a strip of rows."""
        sweep = self.sweep
        wide = [each for each in sweep.writes if self.is_wide(each.target) or each.target.index is not None]
        narrow = [each for each in sweep.writes if not any(each is other for other in wide)]
        if not self.folded:
            return self._strip(lambda strip: self._write(strip, sweep.writes))
        # Narrow operands are read first, as one thread may overwrite them before another is done.
        lines = self._hoist([each for each in sweep.elements if sweep.along and self._is_read_early(each)])
        for fold in (node for node in sweep.nodes if isinstance(node, Fold) and not node.running):
            lines += self._fold(fold)
        if wide:
            roots = [root for each in wide for root in (each.value, *each.target.operands)]
            lines += [*self._hoist(roots), *self._stage(roots, lambda strip: self._write(strip, wide))]
        if narrow and sweep.along:
            strip = Strip(dict(self._known), scalar=True)
            self._write(strip, narrow)
            lines += braces(self.once_per_row, strip.lane)
        elif narrow:
            lines += self._strip(lambda strip: self._write(strip, narrow))
        return lines

    def _is_read_early(self, element: Element) -> bool:
        written = any(element is each.target for each in self.sweep.writes)
        return element.index is None and not written and not self.is_wide(element)

    @cached_property
    def _wide(self) -> set[Expr]:
        wide: set[Expr] = set()
        for node in self.sweep.nodes:
            itself = isinstance(node, Position) and self.sweep.is_wide(node)
            if node.running if isinstance(node, Fold) else itself or not wide.isdisjoint(node.operands):
                wide.add(node)
        return wide

    def is_wide(self, node: Expr) -> bool:
        return node in self._wide

    def _hoist(self, roots: Iterable[Expr]) -> list[str]:
        """Work out the narrow parts of some values, once for the row."""
        parts = [
            node
            for node in walk(roots, lambda node: not self.is_wide(node))
            if not self.is_wide(node) and node not in self._known
            if any(isinstance(each, Position | Fold) for each in walk([node]))
        ]
        if self.sweep.along:
            strip = Strip(self._known, scalar=True)
            for part in parts:
                self.text(strip, part)
            return strip.lane
        arrays = {part: self.name("narrow") for part in parts}

        def fill(strip: Strip) -> None:
            for part, array in arrays.items():
                value = self.text(strip, part)
                strip.lane.append(f"{array}[v] = {value};")

        lines = self._strip(fill) if parts else []
        self._known |= {part: f"{array}[v]" for part, array in arrays.items()}
        return [*(f"STRIP {memory_type(part.dtype)} {array}[V];" for part, array in arrays.items()), *lines]

    def accumulator(self, fold: Fold, each_lane: bool) -> tuple[str, list[str]]:
        name, kind, start = (
            self.name("total"),
            c_type(fold.dtype),
            self.text(Strip({}), identity(fold.how, fold.dtype)),
        )
        if not each_lane:
            return name, [f"{kind} {name} = {start};"]
        if self.sweep.along:
            return f"{name}[v]", [
                f"STRIP {kind} {name}[V];",
                f"for (i32 v = 0; v < V; v++) {name}[v] = {start};",
            ]
        return f"{name}[v]", [f"STRIP {kind} {name}[V];", *self.lanes([f"{name}[v] = {start};"])]

    def _fold(self, fold: Fold) -> list[str]:
        def stage(total: str) -> list[str]:
            return self._stage([fold.value], lambda strip: self.accumulate(strip, fold, total))

        lines = self._hoist([fold.value])
        if self.sweep.along:
            total = self.name("folded")
            lines += self.fold_along(fold, total, stage)
        else:
            total, start = self.accumulator(fold, True)
            lines += [*start, *stage(total)]
        self._known[fold] = total
        return lines

    def run_on(self, strip: Strip, fold: Fold, total: str) -> str:
        """Take a running fold over a strip, and give its value at a lane."""
        self.accumulate(strip, fold, total)
        return total

    def skip_spare_strips(self) -> list[str]:
        """What ends a strip that was only there to take part in running folds."""
        return []

    def accumulate(self, strip: Strip, fold: Fold, total: str) -> None:
        value = self.text(strip, fold.value)
        guard = self.lane_exists * self.sweep.along
        strip.lane.append(f"{guard}{total} = {combined(fold.how, fold.dtype, total, value)};")

    def _stage(self, roots: Sequence[Expr], work: Callable[[Strip], None]) -> list[str]:
        """Run over the row."""
        running = [
            node for node in walk(roots, self._known.__contains__) if isinstance(node, Fold) and node.running
        ]
        totals = [self.accumulator(fold, not self.sweep.along) for fold in running]

        def each_strip(strip: Strip) -> None:
            for fold, (total, _) in zip(running, totals, strict=True):
                strip.texts[fold] = self.run_on(strip, fold, total)
            strip.before += self.skip_spare_strips()
            work(strip)

        lines = self._strip(each_strip)
        for axis in reversed(self.folded):
            lines = self.strips(lines) if axis == self.sweep.lane_axis else self.loop(axis, lines)
        return [*(line for _, start in totals for line in start), *lines]

    def loop(self, axis: int, lines: list[str]) -> list[str]:
        return braces(f"for (i64 i{axis} = 0; i{axis} < in.n[{axis}]; i{axis}++)", lines)

    def _strip(self, work: Callable[[Strip], None]) -> list[str]:
        strip = Strip(dict(self._known))
        work(strip)
        return [*strip.before, *self.lanes(strip.lane), *strip.after]

    def _write(self, strip: Strip, writes: Sequence[Write]) -> None:
        strip.lane.extend(list(self._stores(strip, writes)))

    def _stores(self, strip: Strip, writes: Sequence[Write]) -> Iterator[str]:
        for write in writes:
            target, value, _ = write
            if strip.scalar:
                yield f"{self.at(target)} = {self.text(strip, value)};"
            elif target.index is None:
                yield self.store(strip, write)
            else:
                yield self.scatter(strip, write, self._indexed(strip, target), self.text(strip, value))

    def scatter(self, strip: Strip, write: Write, to: str, value: str) -> str:
        result = combined(write.how, write.target.dtype, to, value) if write.how else value
        return f"{self.lane_exists}{to} = {result};"

    def _indexed(self, strip: Strip, element: Element) -> str:
        assert element.index is not None
        place = self.place(element, "" if strip.scalar else self.lane_index())
        number = self.number[element]
        return f"in.p{number}[{place} + {self.text(strip, element.index)} * in.extra[{number}]]"

    def text(self, strip: Strip, root: Expr) -> str:
        """The name of a value in a strip's lane, which is defined there if need be."""

        def is_whole(node: Expr) -> bool:
            return node in strip.texts or self.is_staged(strip, node)

        for node in walk([root], is_whole):
            if node not in strip.texts:
                text = self.define(strip, node)
                if not isinstance(node, Const | Number):
                    name = self.name("t")
                    strip.lane.append(temporary(node, name, text))
                    text = name
                strip.texts[node] = text
        return strip.texts[root]

    def respelled(self, node: Apply) -> Expr:
        """The same value in a form that suits the compiler better, or else the node itself."""
        return node

    def is_staged(self, strip: Strip, node: Expr) -> bool:
        """Whether `define` gives this node without needing its operands."""
        return False

    def define(self, strip: Strip, node: Expr) -> str:
        if isinstance(node, Const):
            return literal(node)
        if isinstance(node, Number):
            return f"in.x{[each is node for each in self.sweep.numbers].index(True)}"
        if isinstance(node, Element):
            if node.index is None and not strip.scalar:
                return self.load(strip, node)
            text = self.at(node) if node.index is None else self._indexed(strip, node)
            return f"{self.row_exists} ? {text} : 0" if strip.scalar and self.row_exists else text
        if isinstance(node, Position):
            kind = c_type(node.dtype)
            first = f"({kind})(in.extra[{self.number[node]}] + {self.place(node)})"
            step = self.stride(node, self.sweep.lane_axis)
            return first if strip.scalar else f"{first} + ({kind}){self.lane_index()} * ({kind}){step}"
        assert isinstance(node, Apply)
        formula = self.respelled(node)
        if formula is not node:
            return self.text(strip, formula)
        return operation(node, *(strip.texts[each] for each in node.arguments))
