"""A sweep on the host: threads take tiles of rows, and strips are loops that the compiler vectorises."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from math import prod

from ....dtypes import float16
from ....ir import ops
from ....ir.expr import Apply, Expr, walk
from ....ir.sweep import Element, Fold, Sweep, Write, is_fold
from ..prelude import with_prelude
from ..syntax import braces, c_type
from ..vectorising import is_call, library_declarations, respelled
from .schedule import Geometry, Schedule, Strip, combined, memory_type

_TILE = 1 << 14
"""Points in a tile."""
_CROSSWISE, _CROSSWISE_POINTS = 32, 1 << 11
"""The fewest columns and points in a tile, where an operand's rows lie closer together than its columns."""
_KEPT = 1 << 14
"""The longest row of which values are kept from one stage to the next."""
_LANES, _LONG_LANES = 128, 4096
"""Lanes in a strip. Folding across rows needs long ones, to read memory in long runs."""


class HostSchedule(Schedule):
    geometry_names = ("tiles", "share", "rows", "columns")

    def __init__(self, sweep: Sweep) -> None:
        super().__init__(sweep)
        self.variant = sweep.along and len(self.folded) == 1 and sweep.shape[-1] <= _KEPT
        self._written: set[Expr] = set()
        self._spelled: list[Expr] = []
        """The operations in the text, those of formulas included."""

    @cached_property
    def _kept(self) -> dict[Expr, str]:
        """Slow values that several stages need, as a softmax does its exponentials, each with its array."""
        sweep = self.sweep
        stages = [[node.value] for node in sweep.nodes if isinstance(node, Fold)] + [sweep.roots]
        uses = Counter(node for roots in stages for node in walk(roots, is_fold) if self.is_wide(node))
        slow = (
            node for node, count in uses.items() if count > 1 and is_call(node) and node.op not in ops.EXACT
        )
        return {
            node: self.name("kept") for node in islice(slow, 2 if self.variant and not sweep.serial else 0)
        }

    def geometry(self, width: int) -> Geometry:
        sweep = self.sweep
        *outer, height, length = sweep.shape[: sweep.kept]
        points = max(1, _TILE // prod(sweep.shape[sweep.kept :]))
        large = [each for each in sweep.elements if sweep.is_wide(each) or not self.folded]
        pairs = (sweep.strides[each][sweep.kept - 2 : sweep.kept] for each in large)
        if sweep.along:
            columns = points
        elif any(0 < abs(down) < abs(across) for down, across in pairs):
            columns = max(_CROSSWISE, _CROSSWISE_POINTS // height // 64 * 64)
        else:
            pieces = max(-(-length // max(points, _LONG_LANES)), 2 if prod(outer) * height == 1 else 1)
            columns = max(_LANES, -(-length // pieces // 64) * 64)
        columns = min(columns, length)
        rows = min(height, max(1, points // columns))
        tiles = prod(outer) * -(-height // rows) * -(-length // columns)
        share = -(-tiles // width)
        return Geometry((tiles, share, rows, columns), -(-tiles // share))

    def source(self) -> str:
        sweep = self.sweep
        down, across = sweep.kept - 2, sweep.kept - 1
        body = [
            *(f"STRIP {c_type(node.dtype)} {name}[{_KEPT}];" for node, name in self._kept.items()),
            *self.row(),
        ]
        if not sweep.along:
            body.insert(0, f"const i32 count = MIN(V, right - i{across});")
        step = 1 if sweep.along else "V"
        body = braces(f"for (i64 i{across} = left; i{across} < right; i{across} += {step})", body)
        tile = ["i64 rest = tile;"]
        for axis, size, start, end in ((across, "columns", "left", "right"), (down, "rows", "top", "bottom")):
            tile += [
                f"const i64 tiles{axis} = (in.n[{axis}] + in.{size} - 1) / in.{size};",
                f"const i64 {start} = rest % tiles{axis} * in.{size};",
                f"const i64 {end} = MIN({start} + in.{size}, in.n[{axis}]);",
                f"rest /= tiles{axis};",
            ]
        tile += [
            f"const i64 i{axis} = rest % in.n[{axis}]; rest /= in.n[{axis}];" for axis in range(down)[::-1]
        ]
        tile += braces(f"for (i64 i{down} = top; i{down} < bottom; i{down}++)", body)
        share = braces("for (i64 tile = first; tile < MIN(first + in.share, in.tiles); tile++)", tile)
        taking = (
            "for (i64 first; (first = __atomic_fetch_add(next, 1, __ATOMIC_RELAXED) * in.share) < in.tiles;)"
        )
        entry = braces(
            "void ENTRY(const void *arguments, i32 *next)",
            ["Arguments in;", "__builtin_memcpy(&in, arguments, sizeof in);", *braces(taking, share)],
        )
        lanes = _LONG_LANES if self.folded and not sweep.along else _LANES
        lines = [*library_declarations(self._spelled), *self.argument_struct(), "", *entry]
        return with_prelude("Sweeps", False, {"V": lanes}, lines)

    def lanes(self, lines: list[str]) -> list[str]:
        in_order = self.sweep.serial and self.sweep.along
        return [*["#pragma omp simd"] * (not in_order), *braces("for (i64 v = 0; v < count; v++)", lines)]

    def strips(self, lines: list[str]) -> list[str]:
        first, length = f"i{self.sweep.lane_axis}", f"in.n[{self.sweep.lane_axis}]"
        count = f"const i32 count = MIN(V, {length} - {first});"
        return braces(f"for (i64 {first} = 0; {first} < {length}; {first} += V)", [count, *lines])

    def lane_index(self) -> str:
        return "v"

    def load(self, strip: Strip, element: Element) -> str:
        if self.sweep.step(element) != 0:
            return self.at(element, "v")
        name = self.name("same")
        strip.before.append(f"const {memory_type(element.dtype)} {name} = {self.at(element)};")
        return name

    def _is_halves(self, node: Expr) -> bool:
        plain = isinstance(node, Element) and node.index is None and self.sweep.step(node) == 1
        return plain and node.dtype is float16

    def respelled(self, node: Apply) -> Expr:
        self._spelled.append(formula := respelled(node))
        return formula

    def is_staged(self, strip: Strip, node: Expr) -> bool:
        converts = isinstance(node, Apply) and node.op is ops.CONVERT
        return node in self._written or (converts and not strip.scalar and self._is_halves(node.operands[0]))

    def define(self, strip: Strip, node: Expr) -> str:
        if node in self._kept:
            place = f"{self._kept[node]}[i{self.sweep.lane_axis} + v]"
            text = place if node in self._written else f"{place} = {super().define(strip, node)}"
            self._written.add(node)
            return text
        if not self.is_staged(strip, node):
            return super().define(strip, node)
        (halves,), name = node.operands, self.name("wide")
        assert isinstance(halves, Element)
        strip.before += [f"STRIP f32 {name}[V];", f"widen_strip({name}, &{self.at(halves)}, count);"]
        return f"{name}[v]"

    def store(self, strip: Strip, write: Write) -> str:
        target, value, _ = write
        if not (self._is_halves(target) and isinstance(value, Apply) and value.op is ops.CONVERT):
            return f"{self.at(target, 'v')} = {self.text(strip, value)};"
        name = self.name("wide")
        strip.before.append(f"STRIP f32 {name}[V];")
        strip.after.append(f"narrow_strip(&{self.at(target)}, {name}, count);")
        return f"{name}[v] = {self.text(strip, value.arguments[0])};"

    def fold_along(self, fold: Fold, total: str, stage: Callable[[str], list[str]]) -> list[str]:
        each, start = self.accumulator(fold, True)
        lines = [*start, *stage(each)]
        for half in (_LANES >> halvings for halvings in range(1, _LANES.bit_length())):
            pair = combined(fold.how, fold.dtype, each, each.replace("[v]", f"[v + {half}]"))
            lines += ["#pragma omp simd", f"for (i32 v = 0; v < {half}; v++) {each} = {pair};"]
        return [*lines, f"const {c_type(fold.dtype)} {total} = {each.replace('[v]', '[0]')};"]
