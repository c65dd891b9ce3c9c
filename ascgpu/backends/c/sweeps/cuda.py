"""A sweep on the GPU: a strip is one thread's lanes, and a team of threads shares a row.

Where the operands are aligned a strip is *packed*: its lanes are neighbours, and move as 16 bytes. Otherwise
they lie `GAP` apart, so that neighbouring threads still touch neighbouring elements.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import prod

from ....drivers.nvrtc import THREADS
from ....ir import ops
from ....ir.sweep import Element, Fold, Write
from ..prelude import with_prelude
from ..syntax import braces, c_type
from .schedule import Geometry, Schedule, Strip, combined, memory_type

_STRIPS = 4
"""Strips of a row for each thread of its team."""
_CROSSWISE = 8
"""Rows that neighbouring threads take, where an operand's rows lie closer together than its columns."""
_BLOCK = 128
"""Threads in a block, unless a team has more."""
_WARP = 32
_MAX_BLOCKS = 1 << 24


class CudaSchedule(Schedule):
    lane_exists = "if (EXISTS(v)) "
    row_exists = "live"
    once_per_row = "if (live && member == 0)"

    @property
    def geometry_names(self) -> tuple[str, ...]:
        return "aligned", "items", "strips", "team", *(f"inverse{axis}" for axis in range(1, self.sweep.kept))

    @cached_property
    def _packable(self) -> list[Element]:
        return [each for each in self.sweep.elements if each.index is None and self.sweep.step(each) == 1]

    @cached_property
    def _lanes(self) -> int:
        return min(8, 16 // max((each.dtype.size for each in self._packable), default=4))

    def geometry(self, width: int) -> Geometry:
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
            counts = kept
            # Enough threads to touch whole cache lines, and to fill the device if rows are few.
            least = max(_WARP // 4 if aligned else _WARP, width * _WARP // prod(kept))
            wanted = max(strips // _STRIPS, min(strips, least))
            team = min(
                1 if sweep.scatters else _WARP if sweep.serial else THREADS, 1 << (wanted - 1).bit_length()
            )
        else:
            pairs = (sweep.strides[each][axis - 1 : axis + 1] for each in sweep.elements)
            team = _CROSSWISE if any(0 < abs(down) < abs(across) for down, across in pairs) else 1
            counts = (*kept[:-2], -(-kept[-2] // team), strips)
        inverses = [((1 << 63) - 1) // count for count in counts[1:]]
        block = max(team, _BLOCK)
        blocks = min(_MAX_BLOCKS, -(-prod(counts) * team // block))
        return Geometry((aligned, prod(counts), strips, team, *inverses), blocks, block)

    def source(self) -> str:
        in_order = self.sweep.serial and self.sweep.along
        first = f"i{self.sweep.lane_axis}"
        index = "(i32)" * (self.sweep.along and not in_order)  # longer rows are split
        constants = {
            "NEIGHBOURS": "true" if in_order else "PACKED",
            "GAP": f"(NEIGHBOURS ? 1 : {index}in.strips)",
            "EXISTS(v)": f"(PACKED || v * GAP < {index}(in.n[{self.sweep.lane_axis}] - {first}))",
            "LANE(v)": "(EXISTS(v) ? v * GAP : 0)",  # a spare lane repeats the first
        }
        body = [
            "const u32 team = MIN(in.team, blockDim.x), shift = __ffs(team) - 1;",
            "const u32 member = THREAD & (team - 1);",
            "const u64 teams = blockDim.x >> shift;",
            *braces(
                "for (u64 first = blockIdx.x * teams; first < in.items; first += gridDim.x * teams)",
                [
                    "u64 rest = first + (THREAD >> shift);",
                    *(self._along() if self.sweep.along else self._across()),
                ],
            ),
        ]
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

    def _unflatten(self, names: list[str], counts: list[str]) -> list[str]:
        axes = range(len(names) - 1, 0, -1)
        inner = [f"const i64 {names[at]} = peel(rest, {counts[at]}, in.inverse{at});" for at in axes]
        return [*inner, f"const i64 {names[0]} = rest;"]

    def _across(self) -> list[str]:
        """A thread for each strip of rows. A team takes the same columns of a band of neighbouring rows."""
        down, across = self.sweep.kept - 2, self.sweep.kept - 1
        names = [*(f"i{axis}" for axis in range(down)), "band", "strip"]
        counts = [
            *(f"in.n[{axis}]" for axis in range(down)),
            f"(in.n[{down}] + team - 1) >> shift",
            "in.strips",
        ]
        return [
            "if (rest >= in.items) break;",
            *self._unflatten(names, counts),
            f"const i64 i{down} = band << shift | member, i{across} = NEIGHBOURS ? strip * V : strip;",
            f"if (i{down} >= in.n[{down}]) continue;",
            *self.row(),
        ]

    def _along(self) -> list[str]:
        """A team for each row. One that has no row still keeps its block's barriers."""
        axes = range(self.sweep.kept)
        place = self._unflatten([f"i{axis}" for axis in axes], [f"in.n[{axis}]" for axis in axes])
        return ["const bool live = rest < in.items;", "rest = live ? rest : 0;", *place, *self.row()]

    def lanes(self, lines: list[str]) -> list[str]:
        return ["#pragma unroll", *braces("for (i32 v = 0; v < V; v++)", lines)]

    def loop(self, axis: int, lines: list[str]) -> list[str]:
        innermost = axis == self.folded[-1]
        return [f"#pragma unroll (PACKED ? {_STRIPS if innermost else 1} : 1)", *super().loop(axis, lines)]

    def strips(self, lines: list[str]) -> list[str]:
        first = f"const i64 i{self.sweep.lane_axis} = NEIGHBOURS ? (i64)strip * V : strip;"
        loop, lines = (
            "for (u32 strip = member; strip < (live ? (u32)in.strips : 0); strip += team)",
            [first, *lines],
        )
        if self._scans:  # a whole warp takes part in every turn, but a thread with no strip touches no memory
            loop = "for (u32 strip = member; strip - member < (u32)in.strips; strip += team)"
            lines.insert(0, "const bool spare = !live || strip >= (u32)in.strips;")
        return [f"#pragma unroll (PACKED ? {_STRIPS} : 1)", *braces(loop, lines)]

    @property
    def _scans(self) -> bool:
        return self.sweep.along and self.sweep.serial and not self.sweep.scatters

    def run_on(self, strip: Strip, fold: Fold, total: str) -> str:
        """Each thread runs over its own lanes, and then learns what comes before them."""
        if not self._scans:
            return super().run_on(strip, fold, total)
        (own, start), so_far, before = self.accumulator(fold, False), self.name("so_far"), self.name("before")
        lanes, kind = Strip(dict(strip.texts)), c_type(fold.dtype)
        self.accumulate(lanes, fold, own)
        strip.before += [*start, f"{kind} {so_far}[V], {before} = {own};"]
        own_lanes = self.lanes([*lanes.lane, f"{so_far}[v] = {own};"])
        strip.before += braces("if (!spare)", [*lanes.before, *own_lanes])
        strip.before.append(f"scan_team({own}, {before}, {total}, team, {_combiner(fold)});")
        return combined(fold.how, fold.dtype, before, f"{so_far}[v]")

    def skip_spare_strips(self) -> list[str]:
        return ["if (spare) continue;"] * self._scans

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

    def scatter(self, strip: Strip, write: Write, to: str, value: str) -> str:
        (index,), dtype = write.target.operands, write.target.dtype
        if self.folded or (write.how and dtype.size < 4) or write.how is ops.MULTIPLY:
            return super().scatter(strip, write, to, value)
        if write.how is None:
            return f"if (EXISTS(v) && {self.text(strip, index)} >= 0) {to} = {value};"
        kind = "u64" if dtype.size == 8 and dtype.is_integer and write.how is ops.ADD else c_type(dtype)
        atomic = "atomicAdd" if write.how is ops.ADD else "atomicMax"
        return f"{self.lane_exists}{atomic}(({kind} *)&{to}, ({kind}){value});"

    def fold_along(self, fold: Fold, total: str, stage: Callable[[str], list[str]]) -> list[str]:
        own, start = self.accumulator(fold, False)
        return [
            *start,
            *stage(own),
            f"const {c_type(fold.dtype)} {total} = fold_team({own}, team, {_combiner(fold)});",
        ]


def _combiner(fold: Fold) -> str:
    kind = c_type(fold.dtype)
    return f"[]({kind} a, {kind} b) {{ return {combined(fold.how, fold.dtype, 'a', 'b')}; }}"
