"""The loops of a `Product`. Each keeps a block of the result in registers for the whole depth."""

from __future__ import annotations

from .lanes import NAME
from .syntax import braces


def product_heading(kind: str) -> str:
    matrices = f"{kind} *target, const {kind} *left, const {kind} *right"
    pitches = "i64 target_pitch, i64 left_pitch, i64 right_pitch, i64 group_pitch"
    return f"PRODUCT void {NAME}({matrices}, i32 rows, i32 columns, i32 depth, {pitches}, bool adds)"


def _over(name: str, count: str, body: list[str], step: str = "1") -> list[str]:
    return braces(f"for (i32 {name} = 0; {name} < {count}; {name} += {step})", body)


def _unrolled(name: str, count: str, body: list[str]) -> list[str]:
    return ["#pragma GCC unroll 16", *_over(name, count, body)]


def in_vector_registers(kind: str) -> list[str]:
    """A panel of `right` is copied close together, where it stays in the nearest cache for all the rows."""

    def each_sum(width: str, line: str) -> list[str]:
        return _unrolled("r", "ROWS", _unrolled("c", width, [line]))

    def panels(width: str) -> list[str]:
        place = "*(Row *)&target[(i + r) * target_pitch + (j / 16 + c) * group_pitch]"
        step = each_sum(
            width, f"sums[r][c] += left[(i + r) * left_pitch + deep + k] * panel[k * {width} + c];"
        )
        block = [
            f"Row sums[ROWS][{width}] = {{}};",
            *braces("if (adds || deep)", each_sum(width, f"sums[r][c] = {place};")),
            *_over("k", "count", step),
            *each_sum(width, f"{place} = sums[r][c];"),
        ]
        copy = f"panel[k * {width} + c] = *(const Row *)&right[(deep + k) * right_pitch + j + 16 * c];"
        body = [*_over("k", "count", _unrolled("c", width, [copy])), *_over("i", "rows", block, "ROWS")]
        return braces(f"for (; j + 16 * {width} <= columns; j += 16 * {width})", body)

    slab = ["const i32 count = MIN(DEEP, depth - deep);", "i32 j = 0;", *panels("WIDE"), *panels("1")]
    return [
        f"typedef {kind} Row __attribute__((vector_size(64), aligned(4)));",
        "enum { WHOLE = FLOATS == 16 }; /* whether a Row takes just one register */",
        "enum { ROWS = WHOLE ? 8 : 4, WIDE = WHOLE ? 2 : 1, DEEP = 256 };",
        "REGISTER Row panel[DEEP * WIDE];",
        *_over("deep", "MAX(depth, 1)", slab, "DEEP"),
    ]


def on_threads(kind: str) -> list[str]:
    def unrolled(name: str, body: list[str]) -> list[str]:
        return ["#pragma unroll", *_over(name, "4", body)]

    term = "left[(i + r) * left_pitch + k], across.lanes[v], sums[r].lanes[v]"
    total = f"BUILTIN(fmaf)({term})" if kind == "f32" else "{} * {} + {}".format(*term.split(", "))
    step = [
        f"const Chunk<{kind}, 4> across = *(const Chunk<{kind}, 4> *)&right[k * right_pitch + j];",
        *unrolled("r", unrolled("v", [f"sums[r].lanes[v] = {total};"])),
    ]
    block = [
        "const i32 i = block / (columns / 4) * 4, j = block % (columns / 4) * 4;",
        "const i64 column = j / 16 * group_pitch + j % 16;",
        f"Chunk<{kind}, 4> sums[4] = {{}};",
        *braces(
            "if (adds)",
            unrolled("r", [f"sums[r] = *(Chunk<{kind}, 4> *)&target[(i + r) * target_pitch + column];"]),
        ),
        *_over("k", "depth", step),
        *unrolled("r", [f"*(Chunk<{kind}, 4> *)&target[(i + r) * target_pitch + column] = sums[r];"]),
    ]
    return braces("for (i32 block = THREAD; block < (rows + 3) / 4 * (columns / 4); block += THREADS)", block)
