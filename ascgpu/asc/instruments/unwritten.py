"""Reads of memory that nothing has written, and outputs that are left so."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from ...check import planes
from ...check.findings import bytes_of
from ...check.planes import RECORD_WORDS, Field, core_words, stamp_of
from ...check.undefined import ADVICE, follow_undefined
from ...chips import BLOCK, Chip
from ...errors import KernelError, KernelWarning
from ...ir.access import GLOBAL, SYSTEM_WORKSPACE, Memory
from ...ir.dataflow import written_bases
from ...ir.statements import Instruction, Program, Statement, descend
from ...memory.space import Allocation
from ..areas import ADDRESSES, WORKSPACE, WORKSPACE_BYTES
from ..core import Core
from ..parameters import Parameters
from ..passing import Passed
from .base import Instrument
from .launch_planes import LaunchPlanes


class Unwritten(Instrument):
    inputs = planes.INPUTS

    def __init__(self, chip: Chip, parameters: Parameters) -> None:
        super().__init__(chip, parameters)
        self._visible: set[Memory] = set()

    def on_side(self, body: list[Statement], core: Core) -> list[Statement]:
        self._visible.update(core.memories.values())
        return body

    def on_program(self, program: Program) -> Program:
        written = written_bases(program.body)
        self._writes_anywhere = ADDRESSES.base in written
        self._system_bytes = WORKSPACE_BYTES * (WORKSPACE.base in written)
        self._program, self._outputs, self._trail = follow_undefined(
            program, self._visible, self.parameters.names, WORKSPACE.base
        )
        return self._program

    @contextmanager
    def launching(self, passed: Passed, blocks: int, slots: int) -> Iterator[Sequence[int]]:
        pointers = self.parameters.pointers(passed.numbers)
        outputs = {base for number, (base, _, _) in pointers.items() if number in self.parameters.written}
        written = set(passed.regions) if self._writes_anywhere else outputs
        fresh = [each for base, each in passed.allocations.items() if base in written and each.unwritten]
        shadows, driver = LaunchPlanes(passed, written, self._system_bytes), passed.driver
        cores, words = slots * self._program.subcores, core_words(len(self._outputs))
        records = driver.allocate(8 * cores * words)
        try:
            yield shadows.directory, shadows.entries, passed.provide(records), words
        except BaseException:
            for allocation in fresh:
                allocation.unwritten.clear()  # how far it got depends on timing
            raise
        changed = [each for each in fresh if shadows.note_written(each)]
        self._judge_stores(driver.read_words(records, cores * words).reshape(cores, words), shadows)
        for allocation in changed:
            if allocation.unwritten and not shadows.was_read(allocation):
                self._judge_coverage(allocation, pointers)

    def _judge_stores(self, table: NDArray[np.int64], shadows: LaunchPlanes) -> None:
        """Raise for the lowest block that left undefined bytes in GM, by a store that nothing read back."""
        subcores = self._program.subcores
        records = table[:, core_words(0) :].reshape(len(table), len(self._outputs), RECORD_WORDS)
        places = np.argwhere(records[:, :, Field.PLANE]).tolist()
        for core, number in sorted(places, key=lambda place: records[place[0], place[1], Field.BLOCK]):
            plane, start, block, argument, low, high, *trail = records[core, number].tolist()
            if argument == SYSTEM_WORKSPACE or table[:, stamp_of(number)].any():
                continue
            location, pipe, sources, whole_blocks = self._outputs[number]
            runs = shadows.runs(plane, start, low, high, 2 * stamp_of(number) + 1)
            faults = (each for each in runs if not (whole_blocks and shadows.is_padding(plane, start, *each)))
            if run := next(faults, None):
                place = bytes_of(*run, GLOBAL, argument, self.parameters.names)
                source = f" from {' and '.join(sources)}" * bool(sources)
                message = (
                    f"This stores undefined data{source} in {place}.{self._trail.explain(*trail)}\n{ADVICE}"
                ) + f"\nThis is on the block's {self._program.core_names[core % subcores]}." * (subcores > 1)
                raise KernelError("uninit-read", message, location, block, pipe)

    def _judge_coverage(self, allocation: Allocation, pointers: dict[int, Sequence[int]]) -> None:
        """A tensor is taken to run from its pointer to the next one into the allocation, or to the end."""
        inside = {n: offset for n, (base, _, offset) in pointers.items() if base == allocation.buffer.address}
        for number in sorted(self.parameters.written & inside.keys()):
            start = inside[number]
            end = min((each for each in inside.values() if each > start), default=allocation.nbytes)
            clipped = ((max(low, start), min(high, end)) for low, high in allocation.unwritten)
            gaps = [(low, high) for low, high in clipped if low < high]
            if gaps != [(start, end)] and (missed := _not_padding(gaps, start, end)):
                total = sum(high - low for low, high in missed)
                message = (
                    f"The kernel writes only part of this tensor: nothing has written "
                    f"{bytes_of(*missed[0], GLOBAL, number, self.parameters.names)}"
                    f"{f', nor {total} bytes in all' * (len(missed) > 1)}.\n"
                    "Give the remainder of the tiling to some core, or fill the output before the launch."
                )
                writer = self._writer(number)
                warning = KernelWarning("output-unwritten", message, writer.location, 0, writer.pipe)
                warnings.warn_explicit(warning, KernelWarning, warning.filename, warning.lineno)

    def _writer(self, number: int) -> Instruction:
        """The last instruction that stores through a parameter; if none plainly does, the last to GM."""
        base = self.parameters.inputs[number][0]
        stores = [
            (access.base is base, call)
            for call in self._program.statements
            if isinstance(call, Instruction)
            for each in descend(call.body)
            for access in each.writes
            if access.memory is GLOBAL
        ]
        return max(reversed(stores), key=lambda each: each[0])[1]


def _not_padding(gaps: list[tuple[int, int]], start: int, end: int) -> list[tuple[int, int]]:
    """A short gap is padding if it follows a row; the last row's must end a block, or be like the others."""
    between = {high - low for low, high in gaps if start < low and high < end}
    return [
        (low, high)
        for low, high in gaps
        if high - low >= BLOCK or not (high - low in between or (low > start and (high - start) % BLOCK == 0))
    ]
