"""Tracing a kernel into a whole program: its cores, waves of blocks, and the checks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import Any, NamedTuple

from ..check.bounds import enforce_bounds
from ..check.hazards import Rules
from ..check.races import LOOKING, Setting, find_races
from ..check.require import checking
from ..chips import Chip
from ..dtypes import int32, int64
from ..errors import CompileError, Location
from ..ir.access import GLOBAL, ZERO, Memory, Scope
from ..ir.arithmetic import cast
from ..ir.builder import Builder, current, emit, let
from ..ir.control import Junction, branch, count
from ..ir.dataflow import written_bases
from ..ir.expr import SLOT, SLOTS, SUBCORE, Expr, Input, Var
from ..ir.simplify import simplify
from ..ir.statements import Assign, Instruction, Program, Statement, descend
from . import instruments
from .areas import AREAS
from .core import Core
from .enums import HardEvent, KernelType
from .freshness import HighWater, refresh
from .frontend.function import DeviceFunction
from .instructions import cross_core
from .instruments import Instrument
from .parameters import Parameters

BLOCKS = Input("blocks", int32)


class Options(NamedTuple):
    """Those of `jit` that mean something here."""

    kernel_type: KernelType | None = None
    auto_sync: bool = True
    insert_sync: bool | None = None
    dead_writes: bool = False


class Assembled(NamedTuple):
    program: Program
    """It takes the number of blocks, whether to look for races, each area's base, and the kernel's own."""
    slots: int
    """How many blocks the chip runs at once."""
    printers: list[Callable[[bytes], str]]
    instruments: list[Instrument]
    """Their inputs come last."""


class _Trace(NamedTuple):
    core: Core
    body: list[Statement]

    def effects(self) -> set[Location]:
        """The calls whose writes can be seen from outside the core."""
        calls = (each for each in descend(self.body) if isinstance(each, Instruction))
        return {
            call.location
            for call in calls
            if any(write.memory.is_global for each in descend(call.body) for write in each.writes)
        }


class Assembler:
    def __init__(
        self, kernel: DeviceFunction, parameters: Parameters, values: Sequence[Any], chip: Chip
    ) -> None:
        self.kernel, self.parameters, self.values, self.chip = kernel, parameters, values, chip
        self.location = kernel.source.locate(kernel.source.tree)
        self.block = Var("block", int32)
        self.printers: list[Callable[[bytes], str]] = []
        self.shared = {name: Memory(name, Scope.SLOT, size) for name, size in chip.memories.items()}

    def assemble(self, options: Options, check: str, profiling: bool) -> Assembled:
        tools = [
            each(self.chip, self.parameters)
            for each in instruments.chosen(check, profiling, options.dead_writes)
        ]
        with checking(check):
            traces = self._traces(options.kernel_type)
            self.parameters.note_written(written_bases([each for trace in traces for each in trace.body]))
            if check != "off":
                traces = [_Trace(core, core.wraps.checked(body)) for core, body in traces]
                traces = [self._with_race_check(each, options) for each in traces]
            for tool in tools:
                traces = [_Trace(core, tool.on_side(body, core)) for core, body in traces]
            cores = traces[0].core.kernel_type.cores
            with Builder(self.location).active() as builder:
                count(SLOT, BLOCKS, SLOTS, partial(self._turn, self._block_runner(traces, check)), "block")
            own = [each for group in self.parameters.inputs for each in group]
            inputs = [BLOCKS, LOOKING, *(area.base for area in AREAS), *own]
            names = [
                f"{side} core{f' {each}' * (number > 1)}"
                for side, number in cores.items()
                for each in range(number)
            ]
            program = Program(self.kernel.__name__, inputs, builder.body, self.block, tuple(names))
            program = enforce_bounds(program, self.parameters.names)
            for tool in tools:
                program = tool.on_program(program)
            program = simplify(
                replace(program, parameters=[*inputs, *(each for tool in tools for each in tool.inputs)])
            )
        return Assembled(
            program, self.chip.cube_cores if cores["cube"] else self.chip.vector_cores, self.printers, tools
        )

    def _with_race_check(self, trace: _Trace, options: Options) -> _Trace:
        core = trace.core
        if options.insert_sync or (options.insert_sync is None and core.by_call_site):
            return trace  # PyAsc orders the pipes itself, as it does unasked where there is a LocalTensorAuto
        auto_sync = options.auto_sync and core.side == "vector"
        rules = Rules(auto_sync, orders_vector_pipe=auto_sync or self.chip.arch == 3510)
        memories, subcores = {GLOBAL, *core.memories.values()}, core.kernel_type.core_count
        setting = Setting(rules, memories, subcores, self.parameters.names, HardEvent.__members__)
        return _Trace(core, find_races(trace.body, setting))

    def _traces(self, kernel_type: KernelType | None) -> list[_Trace]:
        """One for each side that the kernel has. Unless its type is given, its instructions decide."""
        if kernel_type is None or self.chip.arch == 2002:
            alone = self._trace(KernelType.AIV_ONLY, "vector")
            used = set(alone.core.sides_used)
            if self.chip.arch != 2002 and ("cube" in used or alone.core.asked_side):
                cube = self._trace(KernelType.MIX_AIC_1_2, "cube")
                used |= cube.core.sides_used
                # Scalar work needs no side, unless the kernel has given it to just one.
                used |= {
                    one.core.side
                    for one, other in permutations((alone, cube))
                    if one.effects() - other.effects()
                }
            if "cube" not in used or self.chip.arch == 2002:
                return [alone]
            kernel_type = KernelType.MIX_AIC_1_2 if "vector" in used else KernelType.AIC_ONLY
        return [self._trace(kernel_type, side) for side, cores in kernel_type.cores.items() if cores]

    def _trace(self, kernel_type: KernelType, side: str) -> _Trace:
        cube_cores, vector_cores = kernel_type.cores.values()
        memories = self.shared | {
            "UB": Memory("UB", Scope.SLOT, self.shared["UB"].size, max(1, vector_cores))
        }
        with Builder(self.location).active() as builder:
            sub_block = let(cast(SUBCORE - cube_cores, int64)) if kernel_type.cores[side] > 1 else ZERO
            block, blocks = let(cast(self.block, int64), "block"), let(cast(BLOCKS, int64), "blocks")
            core = Core(self.chip, kernel_type, side, memories, block, blocks, sub_block, self.printers)
            with core.running():
                self._call_kernel()
        return _Trace(core, builder.body)

    def _call_kernel(self) -> None:
        arguments = zip(self.parameters.names, self.parameters.as_traced(self.values), strict=True)
        try:
            result = self.kernel.inline(**dict(arguments))
        except RecursionError:
            raise CompileError("The kernel nests too deeply to be compiled.", self.location) from None
        except CompileError as error:
            # A new one, whose traceback is not full of the front end's own frames.
            raise CompileError(error.message, error.location or self.location) from None
        if result is not None:
            raise CompileError("A kernel cannot return a value; write it to global memory.", self.location)

    def _turn(self, run_block: Callable[[], None], number: Expr, end: Junction) -> None:
        emit(Assign(self.block, number))
        run_block()

    def _block_runner(self, traces: list[_Trace], check: str) -> Callable[[], None]:
        used = Program("", (), [statement for trace in traces for statement in trace.body], SLOT).memories
        shared = [memory for memory in self.shared.values() if memory in used]
        own = [each for each in traces[-1].core.memories.values() if each in used and each not in shared]
        if len(traces) > 1:
            return partial(self._run_mixed, traces, shared, own)
        return partial(HighWater(shared + own, strays=check == "warn").run_block, traces[0].body)

    def _run_mixed(self, traces: list[_Trace], shared: list[Memory], own: list[Memory]) -> None:
        (core, cube), (_, vector) = traces
        waves = cross_core.Waves(let(cast(self.block, int64)), core.kernel_type)

        def on_cube_core() -> None:
            with waves.cube_starting():
                refresh(shared, ZERO)
            current().body.extend(cube)

        def on_vector_core() -> None:
            refresh(own, let(cast(SUBCORE - 1, int64)))
            with waves.vector_running():
                current().body.extend(vector)

        branch(SUBCORE == 0, on_cube_core, on_vector_core)
