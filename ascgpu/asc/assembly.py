"""Tracing a kernel into a whole program: waves of blocks, fresh local memory, and the checks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..check.bounds import enforce_bounds
from ..check.require import checking
from ..chips import Chip
from ..dtypes import int32, int64, uint8
from ..errors import CompileError
from ..ir.access import ONE, Access, Memory, Scope
from ..ir.arithmetic import all_ones, cast
from ..ir.builder import Builder, emit, instruction, let, store
from ..ir.control import Junction, count
from ..ir.dataflow import written_bases
from ..ir.expr import SLOT, SLOTS, Expr, Input, Var
from ..ir.simplify import simplify
from ..ir.statements import Assign, Program
from .core import Core
from .frontend.function import DeviceFunction
from .parameters import Parameters

BLOCKS = Input("blocks", int32)


def assemble(
    kernel: DeviceFunction, parameters: Parameters, values: Sequence[Any], chip: Chip, check: str
) -> Program:
    memories = {name: Memory(name, Scope.SLOT, size) for name, size in chip.memories.items()}
    builder, block = Builder(kernel.source.locate(kernel.source.tree)), Var("block", int32)
    inputs = [BLOCKS, *(each for group in parameters.inputs for each in group)]
    with checking(check), builder.active():
        with builder.nested() as body:
            core = Core(chip, memories, let(cast(block, int64), "block"), let(cast(BLOCKS, int64), "blocks"))
            with core.running():
                _trace(kernel, parameters, values, builder)
        program = Program(kernel.__name__, inputs, body, block)

        def run_block(number: Expr, _: Junction) -> None:
            emit(Assign(block, number))
            with instruction("fresh local memory", None):
                for memory in memories.values():
                    if memory in program.memories:
                        store([memory.size], (Access(memory, uint8, strides=(ONE,)), all_ones(uint8)))
            builder.body.extend(body)

        builder.reachable, builder.size = True, 0
        count(SLOT, BLOCKS, SLOTS, run_block, "block")
        program = replace(program, body=builder.body)
        bases = written_bases(program)
        parameters.written = {
            number for number, group in enumerate(parameters.inputs) if bases.intersection(group[:1])
        }
        return simplify(enforce_bounds(program, parameters.names))


def _trace(kernel: DeviceFunction, parameters: Parameters, values: Sequence[Any], builder: Builder) -> None:
    try:
        result = kernel.inline(**dict(zip(parameters.names, parameters.as_traced(values), strict=True)))
    except RecursionError:
        raise CompileError("The kernel nests too deeply to be compiled.", builder.location) from None
    except CompileError as error:
        # A new one, whose traceback is not full of the front end's own frames.
        raise CompileError(error.message, error.location or builder.location) from None
    if result is not None:
        raise CompileError("A kernel cannot return a value; write it to global memory.", builder.location)
