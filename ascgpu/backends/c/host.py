"""Lanes as loops that the host's compiler vectorises.

It does not manage two things, which are done apart, through small arrays: converting float16, and reading
along one axis while writing along another.
"""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise
from typing import TypeGuard

from ...chips import VECTOR
from ...dtypes import float16
from ...ir import ops
from ...ir.access import Access, Load
from ...ir.builder import emit
from ...ir.expr import Apply, Expr, known
from ...ir.rewrite import Substitution, transform
from ...ir.statements import Map, Program, Reduce, Statement
from .lanes import NAME, Dialect, LaneFunction
from .product import in_vector_registers
from .syntax import braces, c_type, indent
from .vectorising import library_declarations, respelled

_REDUCTIONS = {"any": "|", "minimum": "min", "maximum": "max"}
_STRIP = 256
"""Lanes that are converted at a time."""
_FEWEST = 8
"""Lanes below which nothing is gained by doing work apart."""
_CACHE_LINE, _BAND = 64, 8


def _for(name: str, end: str, body: list[str], step: int = 1) -> list[str]:
    return braces(f"for (i32 {name} = 0; {name} < {end}; {name}{'++' if step == 1 else f' += {step}'})", body)


def _converts_half(node: Expr) -> TypeGuard[Apply]:
    converts = isinstance(node, Apply) and node.op is ops.CONVERT and node.varying
    return converts and float16 in (node.dtype, node.operands[0].dtype)


class _Loops:
    def __init__(self, function: LaneFunction) -> None:
        self.function, self.statement = function, function.statement
        self.lanes, self.extents = function.lanes, function.extents
        self.lengths = [known(extent) for extent in self.statement.shape]
        # A register's worth of lanes costs less than a call. Anything more compiles faster as a function.
        unmasked = all(each.mask is None for each in function.accesses)
        self.small = (
            (function.size or VECTOR + 1) <= VECTOR and unmasked and (function.may_inline or not self.lanes)
        )

    @cached_property
    def inner(self) -> int:
        """The axis that is vectorised: the last, unless the stores run along another."""
        last, writes = len(self.lanes) - 1, self.statement.writes
        along = (
            each
            for each in reversed(range(last + 1))
            if self._is_long(each) and self._run_along(writes, each)
        )
        return next(along, last)

    def _is_long(self, axis: int) -> bool:
        return self.lengths[axis] is None or self.lengths[axis] >= _FEWEST

    @staticmethod
    def _run_along(accesses: tuple[Access, ...], axis: int) -> bool:
        return all(each.mask is None and known(each.strides[axis]) == 1 for each in accesses)

    def _around(self, body: list[str], *taken: int) -> list[str]:
        for axis in reversed(range(len(self.lanes))):
            body = body if axis in taken else _for(self.lanes[axis], self.extents[axis], body)
        return body

    def body(self) -> list[str]:
        if not self.lanes:
            return self.function.lane()
        plain = self._around(self._row(), self.inner)
        for axis in range(len(self.lanes)) if isinstance(self.statement, Map) else ():
            if (crosswise := self._crosswise(axis)) and not self.function.rare:
                return self._by_tiles(axis, crosswise, plain)
            if self._continues_short_rows(axis):
                return self._by_bands(axis)
        return plain

    def _continues_short_rows(self, axis: int) -> bool:
        """Whether rows are stored end to end along an axis that has another inside it."""
        length, writes = self.lengths[self.inner], self.statement.writes
        if axis >= self.inner - 1 or length is None or not self._run_along(writes, self.inner):
            return False
        short = all(length * each.dtype.size < _CACHE_LINE for each in writes)
        return short and self._is_long(axis) and all(known(each.strides[axis]) == length for each in writes)

    def _by_bands(self, axis: int) -> list[str]:
        """Fill whole cache lines before moving on: the next may evict them."""
        lane, extent = self.lanes[axis], self.extents[axis]
        band = braces(f"for (i32 {lane} = top; {lane} < MIN(top + {_BAND}, {extent}); {lane}++)", self._row())
        outer = range(axis + 1)
        bands = _for("top", extent, self._around(band, self.inner, *outer), _BAND)
        return self._around(bands, *range(axis, len(self.lanes)))

    def _row(self) -> list[str]:
        lane, extent, length = self.lanes[self.inner], self.extents[self.inner], self.lengths[self.inner]
        if self._copies_rows():
            (source,), (target,) = self.statement.reads, self.statement.writes
            ends = f"&{self.function.element(target)}, &{self.function.element(source)}"
            move = f"__builtin_memmove({ends}, {extent} * {source.dtype.size}LL);"
            return braces(f"if ({extent} > 0)", [f"const i32 {lane} = 0;", move])
        if not self._halves:
            return [*self._pragma, *_for(lane, extent, self.function.lane())]
        if length is not None and length <= _STRIP:
            return self._strip("0", extent, length, {})
        count = f"const i32 count = MIN({_STRIP}, {extent} - first);"
        return _for("first", extent, [count, *self._strip("first", "count", _STRIP, {})], _STRIP)

    def _copies_rows(self) -> bool:
        statement = self.statement
        if not isinstance(statement, Map) or len(statement.stores) > 1:
            return False
        long = (self.lengths[self.inner] or VECTOR + 1) > VECTOR
        copies = isinstance(statement.stores[0].value, Load)
        return long and copies and self._run_along(self.function.accesses, self.inner)

    @cached_property
    def _pragma(self) -> list[str]:
        if isinstance(self.statement, Reduce):
            return [f"#pragma omp simd reduction({_REDUCTIONS[self.statement.how]}:result)"]
        return ["#pragma omp simd"] if all(each.index is None for each in self.statement.writes) else []

    @cached_property
    def _halves(self) -> list[Apply]:
        """The conversions to and from float16, each after those that it needs."""
        worthwhile = self._is_long(self.inner) and not self.function.rare
        return list(filter(_converts_half, self.statement.nodes)) if worthwhile else []

    def _strip(self, first: str, count: str, room: int, elements: dict[Access, str]) -> list[str]:
        """Some lanes of a row. `elements` says where some accesses are instead, given the lane `v`."""
        function, lane = self.function, self.lanes[self.inner]
        staged: dict[Expr, str] = {}

        def each_lane(body: list[str], pragma: list[str]) -> list[str]:
            return [*pragma, *_for("v", count, [f"const i32 {lane} = {first} + v;", *body])]

        def start_of(access: Access) -> str | None:
            in_a_row = access in elements or self._run_along((access,), self.inner)
            return f"&{elements.get(access) or function.element(access)}" if in_a_row else None

        lines: list[str] = []
        stores = self.statement.stores if isinstance(self.statement, Map) else ()
        for number, node in enumerate(self._halves):
            (source,), given, made = node.arguments, f"given{number}", f"made{number}"
            start = staged.get(source, "").removesuffix("[v]") or (
                isinstance(source, Load) and start_of(source.access)
            )
            if not start:
                lines += [f"STRIP {c_type(source.dtype)} {given}[{room}];"]
                lines += each_lane(
                    function.assign(f"{given}[v]", source, elements, staged), ["#pragma omp simd"]
                )
            end = len(stores) == 1 and stores[0].value is node and start_of(stores[0].access)
            lines += [] if end else [f"STRIP {c_type(node.dtype)} {made}[{room}];"]
            convert = "narrow_strip" if node.dtype is float16 else "widen_strip"
            call = f"{convert}({end or made}, {start or given}, {count});"
            lines += [f"{{ const i32 v = 0, {lane} = {first}; {call} }}"]
            if end:
                return lines
            staged[node] = f"{made}[v]"
        return lines + each_lane(function.lane(elements, staged=staged), self._pragma)

    def _crosswise(self, axis: int) -> list[Access]:
        """The loads that run along an outer axis, where the stores run along the inner one."""
        if axis == self.inner or not (self._is_long(axis) and self._is_long(self.inner)):
            return []
        return [
            each
            for each in self.statement.reads
            if self._run_along(self.statement.writes, self.inner)
            and self._run_along((each,), axis)
            and known(each.strides[self.inner]) not in (0, 1)
        ]

    def _by_tiles(self, axis: int, crosswise: list[Access], plain: list[str]) -> list[str]:
        """Where both extents are whole tiles, load each tile along `axis` and turn it in registers."""
        axes, widest = (axis, self.inner), max(each.dtype.size for each in crosswise)
        height, width = sides = [8 if (self.lengths[each] or 16) % 16 or widest == 8 else 16 for each in axes]
        lines = []
        for number, access in enumerate(crosswise):
            kind = c_type(access.dtype)
            start = f"const i32 {self.lanes[axis]} = top, {self.lanes[self.inner]} = first + row;"
            load = [start, f"rows[row] = *(Row *)&{self.function.element(access)};"]
            lines += [f"STRIP {kind} tile{number}[{height * width}];"]
            lines += [
                "{",
                *indent(_turned(f"u{access.dtype.bits}", height, width, load, f"tile{number}")),
                "}",
            ]
        elements = {access: f"tile{number}[row * {width} + v]" for number, access in enumerate(crosswise)}
        row = [
            f"const i32 {self.lanes[axis]} = top + row;",
            *self._strip("first", str(width), width, elements),
        ]
        lines = _for("first", self.extents[self.inner], [*lines, *_for("row", str(height), row)], width)
        tiled = self._around(_for("top", self.extents[axis], lines, height), *axes)
        if all(self.lengths[each] is not None for each in axes):
            return plain if any(self.lengths[each] % 8 for each in axes) else tiled
        ragged = " || ".join(f"{self.extents[each]} % {side}" for each, side in zip(axes, sides, strict=True))
        return [*braces(f"if ({ragged})", plain), *braces("else", tiled)]


def _turned(kind: str, height: int, width: int, load: list[str], tile: str) -> list[str]:
    """Transpose `width` rows of `height` lanes. Each riffle moves one bit of an index from the top down."""
    low, high = (
        ", ".join(str(start + lane // 2 + lane % 2 * height) for lane in range(height))
        for start in (0, height // 2)
    )

    def unrolled(count: int, body: list[str]) -> list[str]:
        return ["#pragma GCC unroll 16", *_for("row", str(count), body)]

    def riffle(target: str, source: str) -> list[str]:
        pair = f"Row, {source}[row], {source}[row + {width // 2}]"
        halves = [
            f"{target}[2 * row] = SHUFFLE({pair}, {low});",
            f"{target}[2 * row + 1] = SHUFFLE({pair}, {high});",
        ]
        return unrolled(width // 2, halves)

    names = ["rows", "others", "rows", "others", "rows"][: width.bit_length()]
    return [
        f"typedef {kind} Row __attribute__((vector_size({height} * sizeof({kind})), aligned(1)));",
        f"Row rows[{width}], others[{width}];",
        *unrolled(width, load),
        *(line for source, target in pairwise(names) for line in riffle(target, source)),
        *unrolled(width, [f"((Row *){tile})[row] = {names[-1]}[row];"]),
    ]


def _define(function: LaneFunction) -> list[str]:
    loops = _Loops(function)
    body = loops.body()
    if isinstance(function.statement, Reduce):
        body = [*function.declare_result(), *body, "return result;"]
    linkage = "INLINE" if loops.small else "OUTLINE"
    return braces(f"{linkage} {function.result} {NAME}({', '.join(function.parameters())})", body)


def _respell(program: Program, private: object) -> Program:
    def handle(statement: Statement) -> None:
        lanes = Substitution(Load, apply=lambda node: respelled(node) if node.varying else node)
        emit(lanes.statement(statement) if isinstance(statement, Map | Reduce) else statement)

    return transform(program, handle)


def _declarations(program: Program) -> list[str]:
    return library_declarations(node for each in program.statements for node in each.nodes)


C = Dialect("c", _define, in_vector_registers, prepare=_respell, declarations=_declarations)
