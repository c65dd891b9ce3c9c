"""Lanes as the threads of one CUDA block."""

from __future__ import annotations

from ...ir.access import Access, Memory, Scope
from ...ir.expr import known
from ...ir.statements import Map, Program, Reduce, shape_of
from .barriers import insert_barriers
from .lanes import NAME, Dialect, LaneFunction
from .product import on_threads
from .syntax import braces, c_type

_CHUNK_BYTES = (16, 4)
_ROLLED = "#pragma unroll 1"


def _define(function: LaneFunction) -> list[str]:
    statement = function.statement
    private = any(access.memory in function.private for access in function.accesses)
    rows = [
        each
        for each in function.accesses
        if each.mask is None and each.strides and known(each.strides[-1]) == 1
    ]
    scatters = any(access.index is not None for access in statement.writes)
    chunked = isinstance(statement, Map) and rows and not (private or scatters or function.rare)
    # A call would put a private register in memory, and would spill around chunks or a procedure's scalars.
    inline = private or chunked or not statement.shape
    inline = inline or (isinstance(statement, Reduce) and function.may_inline and not function.rare)
    pragmas = ["#pragma unroll"] if private else [_ROLLED] if inline else []
    helper, body = _by_chunks(function, rows) if chunked else ([], _by_lanes(function, scatters, pragmas))
    unknown = [
        text for text, each in zip(function.extents, statement.shape, strict=True) if known(each) is None
    ]
    leave = "return;" if isinstance(statement, Map) else "{ BARRIER(); return result; }"
    empty = [f"if ({extent} <= 0) {leave}" for extent in unknown]
    linkage = "INLINE" if inline else "OUTLINE"
    heading = f"{linkage} {function.result} {NAME}({', '.join(function.parameters())})"
    return [*helper, *braces(heading, [*function.declare_result(), *empty, *body])]


def _product(factors: list[str]) -> str:
    return " * ".join(f"(u32){factor}" for factor in factors) or "1"


def _unflatten(number: str, lanes: list[str], extents: list[str]) -> list[str]:
    lines = []
    for axis, lane in enumerate(lanes):
        outer = f"{number} / ({_product(extents[axis + 1 :])})" if extents[axis + 1 :] else number
        lines.append(f"const i32 {lane} = {outer}{f' % {extents[axis]}' * (axis > 0)};")
    return lines


def _by_lanes(function: LaneFunction, scatters: bool, pragmas: list[str]) -> list[str]:
    """Thread t takes lanes t, t + THREADS and so on."""
    statement = function.statement
    lane = function.lane(store="to = &{element}, value = {value};") if scatters else function.lane()
    # A thread without a lane would otherwise keep a dead value in its register for the whole kernel.
    dead = [each for each in statement.writes if each.memory in function.private and each.mask is None]
    body = [
        "const u32 lane = turn * THREADS + THREAD;",
        *braces("if (lane < total)", [*_unflatten("lane", function.lanes, function.extents), *lane]),
        *(f"if (lane >= total) {function.element(each)} = 0;" for each in dead),
    ]
    if scatters:
        kind = c_type(statement.writes[0].dtype)
        body = [
            f"{kind} *to = 0, value = 0;",
            *body,
            "store_in_lane_order(to, value, total - turn * THREADS);",
        ]
    lines = [
        f"const u32 total = {_product(function.extents)};",
        *pragmas,
        *braces("for (u32 turn = 0; turn < (total + THREADS - 1) / THREADS; turn++)", body),
    ]
    if isinstance(statement, Reduce):
        lines.append(f"return {statement.how}_of_threads(result, total);")
    return lines


def _by_chunks(function: LaneFunction, rows: list[Access]) -> tuple[list[str], list[str]]:
    """Each thread moves whole chunks of V lanes, and has DEPTH loads in flight before it uses any."""
    *outer_lanes, inner = function.lanes
    *outer_extents, length = function.extents
    chunks = {access: f"c{number}" for number, access in enumerate(rows)}
    kinds = {access: f"Chunk<{c_type(access.dtype)}, V>" for access in rows}
    whole = {access: f"*({kinds[access]} *)&{function.element(access)}" for access in rows}
    loads = [access for access in rows if access in function.statement.reads]
    stores = [access for access in rows if access in function.statement.writes]
    lane = [
        *(f"{c_type(access.dtype)} {chunks[access]}_lane;" for access in stores),
        *function.lane(
            {each: f"{name}_lane" if each in stores else f"{name}[k].get(v)" for each, name in chunks.items()}
        ),
        *(f"{chunks[access]}[k].set(v, {chunks[access]}_lane);" for access in stores),
    ]
    position = _unflatten("chunk", [*outer_lanes, "column"], [*outer_extents, "across"])

    def each_chunk(body: list[str]) -> list[str]:
        inside = braces("if (chunk < total)", [*position, f"i32 {inner} = first + column * V;", *body])
        loop = braces("for (u32 k = 0; k < DEPTH; k++)", ["const u32 chunk = start + k * THREADS;", *inside])
        return ["#pragma unroll", *loop]

    compute = [
        "#pragma unroll",
        *braces(f"for (i32 v = 0; v < V; v++, {inner}++)", lane),
        f"{inner} -= V;",
        *(f"{whole[access]} = {chunks[access]}[k];" for access in stores),
    ]
    turn = [
        # Left undefined where a thread has no chunk, they would hold their registers for the whole kernel.
        *(f"{kinds[access]} {chunks[access]}[DEPTH] = {{}};" for access in rows),
        *(each_chunk([f"{chunks[access]}[k] = {whole[access]};" for access in loads]) if loads else []),
        *each_chunk(compute),
    ]
    body = [
        f"if (({' | '.join(_misalignment(function, access) for access in rows)}) % V) return first;",
        f"const u32 across = ({length} - first) / V, total = {_product([*outer_extents, 'across'])};",
        _ROLLED,
        *braces("for (u32 start = THREAD; start < total; start += DEPTH * THREADS)", turn),
        "return first + across * V;",
    ]
    heading = f"template <int V> INLINE i32 {NAME}_by({', '.join([*function.parameters(), 'i32 first'])})"
    widest = max(access.dtype.size for access in rows)
    widths = dict.fromkeys([*(max(1, nbytes // widest) for nbytes in _CHUNK_BYTES), 1])
    calls = [f"done = {NAME}_by<{width}>({', '.join([*function.names(), 'done'])});" for width in widths]
    return braces(heading, body), ["i32 done = 0;", *calls]


def _misalignment(function: LaneFunction, access: Access) -> str:
    """A number that is a multiple of V if every row of the access starts on a chunk."""
    strides = (function.stride(access, axis) for axis in range(len(access.strides) - 1))
    return " | ".join([f"(u64){function.pointer(access)} / {access.dtype.size}", *strides])


def _private_registers(program: Program) -> dict[Memory, Access]:
    """Those that are only ever touched whole, as one type, so that a lane stays with its thread."""
    first: dict[Memory, Access] = {}
    shared = set()
    for statement in program.statements:
        extents = [known(each) for each in shape_of(statement)]
        for access in (*statement.reads, *statement.writes):
            whole = (
                access.index is None
                and extents == [access.memory.size // access.dtype.size]
                and known(access.offset) == 0
            )
            alike = first.setdefault(access.memory, access).dtype is access.dtype
            if not (
                access.memory.scope is Scope.REGISTER and whole and alike and known(access.strides[0]) == 1
            ):
                shared.add(access.memory)
    return {memory: access for memory, access in first.items() if memory not in shared}


CUDA = Dialect("cu", _define, on_threads, _private_registers, insert_barriers)
