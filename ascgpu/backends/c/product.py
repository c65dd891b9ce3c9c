"""The loops of a `Product`. Each keeps a block of the result in registers for the whole depth."""

from __future__ import annotations

from .lanes import NAME
from .syntax import braces


def product_heading(kind: str) -> str:
    matrices = f"{kind} *target, const {kind} *left, const {kind} *right"
    pitches = "i64 target_pitch, i64 left_pitch, i64 right_pitch"
    return f"PRODUCT void {NAME}({matrices}, i32 rows, i32 columns, i32 depth, {pitches}, bool adds)"


def _over(name: str, count: str, body: list[str], step: str = "1") -> list[str]:
    return braces(f"for (i32 {name} = 0; {name} < {count}; {name} += {step})", body)


def in_vector_registers(kind: str) -> list[str]:
    accumulate = _over("r", "ROWS", ["sums[r] += left[(i + r) * left_pitch + k] * across;"])
    block = [
        "Row sums[ROWS] = {};",
        *braces("if (adds)", _over("r", "ROWS", ["sums[r] = *(Row *)&target[(i + r) * target_pitch + j];"])),
        *_over("k", "depth", ["const Row across = *(const Row *)&right[k * right_pitch + j];", *accumulate]),
        *_over("r", "ROWS", ["*(Row *)&target[(i + r) * target_pitch + j] = sums[r];"]),
    ]
    return [
        f"typedef {kind} Row __attribute__((vector_size(64), aligned(4)));",
        "enum { ROWS = __BIGGEST_ALIGNMENT__ >= 64 ? 8 : 4 }; /* fewer if a Row takes several registers */",
        *_over("j", "columns", _over("i", "rows", block, "ROWS"), "16"),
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
        f"Chunk<{kind}, 4> sums[4] = {{}};",
        *braces(
            "if (adds)",
            unrolled("r", [f"sums[r] = *(Chunk<{kind}, 4> *)&target[(i + r) * target_pitch + j];"]),
        ),
        *_over("k", "depth", step),
        *unrolled("r", [f"*(Chunk<{kind}, 4> *)&target[(i + r) * target_pitch + j] = sums[r];"]),
    ]
    return braces("for (i32 block = THREAD; block < (rows + 3) / 4 * (columns / 4); block += THREADS)", block)
