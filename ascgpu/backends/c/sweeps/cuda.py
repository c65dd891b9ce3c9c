"""A sweep on the GPU: a strip is one thread's lanes, and a team of threads shares a row.

Where the operands are aligned a strip is *packed*: its lanes are neighbours, and move as 16 bytes. Otherwise
they lie `GAP` apart, so that neighbouring threads still touch neighbouring elements.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from math import prod

from ....drivers.nvrtc import THREADS
from ....ir.sweep import Element, Fold, Write
from ..prelude import with_prelude
from ..syntax import braces, c_type
from .schedule import Schedule, Strip, combined, memory_type

_STRIPS = 4
"""Strips of a row for each thread of its team."""
_CROSSWISE = 16
"""Rows that neighbouring threads take, where an operand's rows lie closer together than its columns."""
_MAX_BLOCKS = 1 << 24


class CudaSchedule(Schedule):
    geometry_names = ("aligned", "items", "strips", "team")
    lane_exists = "if (EXISTS(v)) "
    row_exists = "live"
    once_per_row = "if (live && member == 0)"

    @cached_property
    def _packable(self) -> list[Element]:
        return [each for each in self.sweep.elements if each.index is None and self.sweep.step(each) == 1]

    @cached_property
    def _lanes(self) -> int:
        return min(8, 16 // max((each.dtype.size for each in self._packable), default=4))

    def geometry(self, width: int) -> tuple[Sequence[int], int]:
        sweep, lanes = self.sweep, self._lanes
        axis, kept = sweep.lane_axis, sweep.shape[: sweep.kept]
        others = (
            stride
            for each in self._packable
            for stride in sweep.strides[each][:axis] + sweep.strides[each][axis + 1 :]
        )
        aligned = not any(number % lanes for number in (sweep.shape[axis], *others))
        strips = -(-sweep.shape[axis] // lanes)
        if sweep.along:
            items = prod(kept)
            wanted = max(strips // _STRIPS, min(strips, width * 32 // items), 1)
            team = 1 if sweep.serial else min(THREADS, 1 << (wanted - 1).bit_length())
            threads = items * team
        else:
            pairs = (sweep.strides[each][axis - 1 : axis + 1] for each in sweep.elements)
            team = _CROSSWISE if any(0 < abs(down) < abs(across) for down, across in pairs) else 1
            threads = items = prod(kept[:-2]) * -(-kept[-2] // team) * team * strips
        return (aligned, items, strips, team), min(_MAX_BLOCKS, -(-threads // THREADS))

    def source(self) -> str:
        in_order = self.sweep.serial and self.sweep.along
        first = f"i{self.sweep.lane_axis}"
        constants = {
            "NEIGHBOURS": "true" if in_order else "PACKED",
            "GAP": "(NEIGHBOURS ? 1 : in.strips)",
            "EXISTS(v)": f"(PACKED || {first} + v * GAP < in.n[{self.sweep.lane_axis}])",
            "LANE(v)": "(EXISTS(v) ? v * GAP : 0)",  # a spare lane repeats the first
        }
        body = ["const u64 block = blockIdx.x, blocks = gridDim.x;"]
        body += self._teams() if self.sweep.along else self._threads()
        misses = [
            f"(u64)in.p{self.number[each]} % {self._lanes * each.dtype.size}" for each in self._packable
        ]
        lines = [
            f"constexpr i32 V = {self._lanes};",
            *self.argument_struct(),
            "",
            *braces("template <bool PACKED> INLINE void sweep(const Arguments &in)", body),
            "",
            *braces(
                "KERNEL",
                [
                    f"if (in.aligned && !({' | '.join(misses) or 0})) sweep<true>(in);",
                    "else sweep<false>(in);",
                ],
            ),
        ]
        return with_prelude("Sweeps", True, constants, lines)

    def _unflatten(self, axes: range) -> list[str]:
        inner = [f"const i64 i{axis} = rest % in.n[{axis}]; rest /= in.n[{axis}];" for axis in axes[:0:-1]]
        return [*inner, *["const i64 i0 = rest;"] * bool(axes)]

    def _threads(self) -> list[str]:
        """A thread for each strip of rows. A team is the threads that take the same columns."""
        down, across = self.sweep.kept - 2, self.sweep.kept - 1
        bands = f"((in.n[{down}] + in.team - 1) >> shift)"
        band = [f"const u64 band = rest % {bands}; rest /= {bands};"] if down else ["const u64 band = rest;"]
        body = [
            "u64 rest = item >> shift;",
            "const u64 strip = rest % in.strips; rest /= in.strips;",
            *band,
            f"const i64 i{down} = band << shift | (item & (in.team - 1));",
            f"const i64 i{across} = NEIGHBOURS ? strip * V : strip;",
            f"if (i{down} >= in.n[{down}]) continue;",
            *self._unflatten(range(down)),
            *self.row(),
        ]
        loop = "for (u64 item = block * THREADS + THREAD; item < in.items; item += blocks * THREADS)"
        return ["const u32 shift = __ffs(in.team) - 1;", *braces(loop, body)]

    def _teams(self) -> list[str]:
        """A team for each row. One that has no row still keeps its block's barriers."""
        body = ["u64 rest = first + THREAD / team;", "const bool live = rest < in.items;"]
        body += [*self._unflatten(range(self.sweep.kept)), *self.row()]
        return [
            "const u32 team = MIN(in.team, THREADS), member = THREAD & (team - 1), teams = THREADS / team;",
            *braces(
                "for (u64 first = block * teams; first < in.items; first += blocks * teams)",
                body,
            ),
        ]

    def lanes(self, lines: list[str]) -> list[str]:
        return ["#pragma unroll", *braces("for (i32 v = 0; v < V; v++)", lines)]

    def loop(self, axis: int, lines: list[str]) -> list[str]:
        innermost = axis == self.folded[-1]
        return [f"#pragma unroll (PACKED ? {_STRIPS if innermost else 1} : 1)", *super().loop(axis, lines)]

    def strips(self, lines: list[str]) -> list[str]:
        first = f"const i64 i{self.sweep.lane_axis} = NEIGHBOURS ? (i64)strip * V : strip;"
        loop = "for (u32 strip = member; strip < (live ? (u32)in.strips : 0); strip += team)"
        return [f"#pragma unroll (PACKED ? {_STRIPS} : 1)", *braces(loop, [first, *lines])]

    def lane_index(self) -> str:
        return "LANE(v)"

    def _chunk(self, strip: Strip, element: Element, move: str, each_lane: str) -> tuple[str, list[str]]:
        """A strip's worth of registers, and the lines that move them. In the texts `{}` is its name."""
        name, kind = self.name("chunk"), f"Chunk<{memory_type(element.dtype)}, V>"
        strip.before.append(f"{kind} {name};")
        lines = self.lanes([each_lane.format(name, self.at(element, "LANE(v)"))])
        if self.sweep.step(element) == 1:
            lines = [
                f"if (PACKED) {move.format(name, f'*({kind} *)&{self.at(element)}')}",
                *braces("else", lines),
            ]
        return name, lines

    def load(self, strip: Strip, element: Element) -> str:
        if self.sweep.step(element) == 0:
            return self.at(element)
        name, lines = self._chunk(strip, element, "{0} = {1};", "{0}.set(v, {1});")
        strip.before += lines
        return f"{name}.get(v)"

    def store(self, strip: Strip, write: Write) -> str:
        name, lines = self._chunk(strip, write.target, "{1} = {0};", "if (EXISTS(v)) {1} = {0}.get(v);")
        strip.after += lines
        return f"{name}.set(v, {self.text(strip, write.value)});"

    def fold_along(self, fold: Fold, total: str, stage: Callable[[str], list[str]]) -> list[str]:
        (own, start), kind = self.accumulator(fold, False), c_type(fold.dtype)
        combine = f"[]({kind} a, {kind} b) {{ return {combined(fold.how, fold.dtype, 'a', 'b')}; }}"
        return [*start, *stage(own), f"const {kind} {total} = fold_team({own}, team, {combine});"]
