"""A program as one self-contained source file. Of the user's text, only cleaned-up names get in."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from ...drivers.interface import ABORT
from ...ir import statements as ir
from ...ir.access import Access, Load, Memory, Scope
from ...ir.expr import SLOT, SLOTS, SUBCORE, Expr, Input, Var, known
from ...ir.overlap import read_before_writing
from ...ir.printer import Names
from ...memory.pool import SlabLayout
from ..interface import layout_of
from .lanes import NAME, Dialect, LaneFunction
from .liveness import live_across_waits
from .prelude import with_prelude
from .product import product_heading
from .protocol import HEADER_WORDS, RECORD_WORDS, Header, packing
from .syntax import Writer, braces, c_type, indent

_BUILT_IN = {SLOT: "core->slot", SLOTS: "in->launch.slots", SUBCORE: "core->subcore"}
_SHARED_BYTES = 47 << 10
"""CUDA's limit on static shared memory, less room for the prelude's own."""


class Source(NamedTuple):
    program: ir.Program
    text: str
    slab_bytes: int
    core_words: int
    """Words of the control block for each core."""


def render(program: ir.Program, dialect: Dialect) -> Source:
    return _Renderer(read_before_writing(program), dialect).source()


class _Renderer:
    def __init__(self, program: ir.Program, dialect: Dialect, caller: _Renderer | None = None) -> None:
        """With a caller, the program is a procedure."""
        self.private = dialect.private_registers(program)
        self.program, self.dialect = dialect.prepare(program, self.private), dialect
        self.is_cuda = dialect.suffix == "cu"
        self.slab: SlabLayout[Memory] = caller.slab if caller else self._layout()
        self.sites = {site: number for number, site in enumerate(program.sites)}
        self.names = Names()
        self.functions: dict[str, str] = caller.functions if caller else {}
        self.procedures: dict[ir.Program, str] = {}
        self.is_procedure = caller is not None
        self.inlines_lanes = self.is_procedure or any(
            each.scope is Scope.REGISTER for each in program.memories
        )
        self.temporaries: list[str] = []
        self.waits = 0
        self.rare = False
        """Whether the code being written seldom runs, so that its size matters more than its speed."""

    def _layout(self) -> SlabLayout[Memory]:
        """On a GPU, the registers that neither a thread nor shared memory can hold follow the usual slab."""
        registers = layout_of(self.program, Scope.REGISTER).offsets if self.is_cuda else {}
        shared = [each for each in registers if each not in self.private]
        ends = accumulate(each.size for each in shared)
        excess = [each for each, end in zip(shared, ends, strict=True) if end > _SHARED_BYTES]
        memories = [*layout_of(self.program).offsets, *excess]
        return SlabLayout({each: each.size * each.copies for each in memories})

    def source(self) -> Source:
        program = self.program
        body = list(self._body(program.body))
        saved = len(program.variables) + 1 if program.waits else 0
        constants = {
            "ABORT": f"{ABORT}LL",
            **{word.name: word.value for word in Header},
            "HEADER_WORDS": HEADER_WORDS,
            "RECORD_WORDS": RECORD_WORDS,
            "STATE_WORD": len(self.sites) * RECORD_WORDS,
            "CORE_WORDS": (core_words := len(self.sites) * RECORD_WORDS + saved),
            "SLAB_BYTES": f"{self.slab.nbytes}LL",
            "SUBCORES": program.subcores,
            "WAITS": int(program.waits),
        }
        fields = [f"CELL {c_type(each.dtype)} {self.names(each, each.name)};" for each in program.parameters]
        packed_bytes = struct.calcsize(packing(program.parameters))
        linkage = "INLINE" if self.inlines_lanes else "STEERING"
        lines = [
            *self.dialect.declarations(program),
            *("typedef struct {", *indent(["Launch launch;", *fields]), "} Arguments;"),
            f'static_assert(sizeof(Arguments) == {packed_bytes}, "as packed");',
            *(f"\n{text.replace(NAME, name)}" for text, name in self.functions.items()),
            "",
            *braces(
                f"{linkage} void run_core(const Arguments *in, Core *core)",
                [*self._declarations(), *self._resume(), *body],
            ),
        ]
        text = with_prelude("Kernels", self.is_cuda, constants, lines)
        return Source(program, text, self.slab.nbytes, core_words)

    def procedure(self) -> list[str]:
        program = self.program
        body = [*self._body(program.body), f"return {self._rank()};"]
        parameters = "".join(f", i64 {self.names(each, each.name)}" for each in program.parameters)
        return braces(
            f"OUTLINE i64 {NAME}(u8 *slab, i32 subcore{parameters})", [*self._declarations(), *body]
        )

    def _declarations(self) -> Iterator[str]:
        """Everything is declared first, because C++ lets no `goto` jump past an initialiser."""
        for memory in self.program.memories:
            name = self.names(memory, memory.name)
            if memory in self.private:
                dtype = self.private[memory].dtype
                yield f"{c_type(dtype)} {name}[({memory.size // dtype.size} + THREADS - 1) / THREADS];"
            elif memory in self.slab.offsets:
                slab = "slab" if self.is_procedure else "core->slab"
                yield f"u8 *const {name} = {slab} + {self.slab.offsets[memory]};"
            elif memory.scope is Scope.REGISTER:
                yield f"REGISTER u8 {name}[{memory.size}];"
        yield from (
            f"{c_type(each.dtype)} {self.names(each, each.name)} = 0;" for each in self.program.variables
        )
        yield from self.temporaries
        yield "i32 fuel = FUEL;"

    def _saved(self) -> Iterator[tuple[str, str]]:
        """Saving a variable keeps it live throughout, which a GPU's threads have no registers for."""
        variables = live_across_waits(self.program) if self.is_cuda else self.program.variables
        for word, variable in enumerate(variables, 1):
            yield self.names(variable, variable.name), f"*({c_type(variable.dtype)} *)&core->state[{word}]"

    def _resume(self) -> Iterator[str]:
        """The first word of a core's state is the number of the wait that it stopped at."""
        if not self.waits:
            return
        saved = list(self._saved())
        yield "i64 waiting = resume(core);"
        yield from braces("if (waiting)", (f"{name} = {word};" for name, word in saved))
        yield from (f"if (waiting == {number}) goto wait{number};" for number in range(1, self.waits + 1))
        yield "if (waiting) return;"
        saves = braces("if (THREAD == 0)", (f"{word} = {name};" for name, word in saved))
        yield from braces("if (false)", ["suspend:", *saves, "return suspend(core, waiting);"])

    def _body(self, body: list[ir.Statement]) -> Iterator[str]:
        for statement in body:
            before: list[str] = []
            lines = self._statement(statement, self._writer(statement.expressions, before))
            yield from (*before, *lines)

    def _writer(self, roots: tuple[Expr, ...], lines: list[str]) -> Writer:
        def define(node: Expr, text: str) -> str:
            name = f"t{len(self.temporaries)}"
            self.temporaries.append(f"{c_type(node.dtype)} {name};")
            lines.append(f"{name} = {text};")
            return name

        return Writer(roots, self._leaf, define)

    def _leaf(self, write: Writer, node: Expr) -> str | None:
        if isinstance(node, Var):
            return self.names(node, node.name)
        if isinstance(node, Input) and self.is_procedure:
            return "subcore" if node is SUBCORE else self.names(node, node.name)
        if isinstance(node, Input):
            return _BUILT_IN.get(node) or f"in->{self.names(node, node.name)}"
        if not isinstance(node, Load):
            return None
        access = node.access
        text = f"*({c_type(node.dtype)} *)({self._address(access, write)})"
        # Another core can write global memory between two threads' reads of it.
        text = f"AGREED({text})" if access.memory.is_global else f"({text})"
        return text if access.mask is None else f"({write(access.mask)} ? {text} : 0)"

    def _address(self, access: Access, write: Writer) -> str:
        memory: Memory = access.memory
        terms = [f"(u8 *){write(access.base)}" if memory.is_global else self.names(memory, memory.name)]
        if not memory.is_global and known(access.base) != 0:
            terms.append(f"{write(access.base)} * {memory.size}")
        return " + ".join(terms if known(access.offset) == 0 else [*terms, write(access.offset)])

    def _call(self, statement: ir.Map | ir.Reduce, write: Writer) -> str:
        function = LaneFunction(
            statement,
            write,
            lambda access: self._address(access, write),
            self.private,
            self.rare,
            self.inlines_lanes,
        )
        name = self._function(statement, self.dialect.define_function(function))
        return f"{name}({', '.join(function.arguments())})"

    def _product(self, statement: ir.Product, write: Writer) -> str:
        kind = "f32" if statement.target.dtype.kind == "float" else "u32"  # which wraps
        name = self._function(statement, braces(product_heading(kind), self.dialect.product_loops(kind)))
        pointers = (f"({kind} *)({self._address(each, write)})" for each in statement.matrices)
        rows, groups, group, depth = statement.shape
        numbers = map(write, (rows, groups * group, depth, *statement.pitches, statement.adds))
        return f"{name}({', '.join([*pointers, *numbers])})"

    def _function(self, statement: ir.Statement, lines: list[str]) -> str:
        return self.functions.setdefault(
            "\n".join(lines), f"{type(statement).__name__.lower()}{len(self.functions)}"
        )

    def _rank(self) -> str:
        return self._writer((), [])(self.program.rank)

    def _report(self, site: ir.Site, values: list[str]) -> list[str]:
        padded = [*values, *["0"] * (ir.MAX_REPORTED_VALUES - len(values))]
        call = f"report(core->control, core->records + {self.sites[site]} * RECORD_WORDS, {int(site.fatal)}, "
        return [f"{call}{self._rank()}, {', '.join(padded)});  /* {site.kind} */", *["return;"] * site.fatal]

    def _statement(self, statement: ir.Statement, write: Writer) -> list[str]:
        match statement:
            case ir.Assign(target, value):
                return [f"{write(target)} = {write(value)};"]
            case ir.Map(atomic=True):
                return [
                    "lock(in->launch.lock);",
                    f"{self._call(statement, write)};",
                    "unlock(in->launch.lock);",
                ]
            case ir.Map():
                return [f"{self._call(statement, write)};"]
            case ir.Reduce(target):
                return [f"{write(target)} = {self._call(statement, write)};"]
            case ir.If(condition, then, otherwise, rare):
                outer, self.rare = self.rare, self.rare or rare
                lines = braces(f"if ({'RARELY' * rare}({write(condition)}))", self._body(then))
                self.rare = outer
                return [*lines[:-1], *braces("} else", self._body(otherwise))] if otherwise else lines
            case ir.Loop(body):
                poll = [] if self.is_procedure else [f"if (HALTED({self._rank()})) return;"]
                return braces("for (;;)", [*self._body(body), *poll])
            case ir.Block(body, label):
                return [*self._body(body), f"{self.names(label, 'end')}:;"]
            case ir.Instruction(body, name, _, location):
                return [f"/* {name}, line {location.lineno} */", *self._body(body)] if body else []
            case ir.Break(label):
                return [f"goto {self.names(label, 'end')};"]
            case ir.Report(site, values):
                return self._report(site, [write(value) for value in values])
            case ir.Barrier():
                return ["BARRIER();"]
            case ir.Signal(counter, value):
                return [f"publish(core, (i64 *)({self._address(counter, write)}), {write(value)});"]
            case ir.Observe(target, counter):
                return [f"{write(target)} = observe((i64 *)({self._address(counter, write)}));"]
            case ir.Call(target, procedure, arguments):
                if procedure not in self.procedures:
                    lines = _Renderer(procedure, self.dialect, self).procedure()
                    self.procedures[procedure] = self._function(statement, lines)
                given = ", ".join(["core->slab", "core->subcore", *map(write, arguments)])
                return [f"{write(target)} = {self.procedures[procedure]}({given});"]
            case ir.Product():
                return [f"{self._product(statement, write)};"]
        assert isinstance(statement, ir.Suspend)
        self.waits += 1
        stuck = braces(
            "if (in->launch.stuck)", self._report(statement.site, list(map(write, statement.values)))
        )
        return [*stuck, f"waiting = {self.waits};", "goto suspend;", f"wait{self.waits}:;"]
