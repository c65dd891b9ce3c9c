"""A kernel that has been compiled for one backend and one set of argument types."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Sequence
from contextlib import ExitStack
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from ..backends.interface import Backend, Launch
from ..check.races import LOOKING
from ..drivers import Buffer
from ..errors import KernelError
from ..ir.arithmetic import const
from ..ir.dataflow import depends_on_memory, written_bases
from ..memory.space import Site
from ..runtime.hazards import Refiner, Uses, note
from ..runtime.launching import Runnable
from ..runtime.timelines import Timeline
from ..runtime.touches import Footprint
from . import log
from .areas import ADDRESSES, AREAS, COUNTERS, LOG, WORKSPACE, WORKSPACE_BYTES, Area
from .assembly import Assembled
from .frontend.outside import Dependencies
from .instructions.cross_core import CORE_WORDS
from .parameters import Parameters
from .passing import Passed
from .pointers import GlobalAddress

if TYPE_CHECKING:
    from .rehearsal import Rehearsals

_VERDICTS = 1024
"""How many launches without races a kernel remembers."""
_NO_BASES = [0] * len(AREAS)


class Call(NamedTuple):
    """A kernel with its arguments."""

    kernel: CompiledKernel
    blocks: int
    passed: Passed
    uses: Uses
    refiner: Refiner | None
    likeness: Hashable


class CompiledKernel:
    def __init__(
        self,
        assembled: Assembled,
        parameters: Parameters,
        dependencies: Dependencies,
        backend: Backend,
        check: str,
    ) -> None:
        self.dependencies, self.written = dependencies, parameters.written
        self._assembled, self._parameters, self._driver = assembled, parameters, backend.driver
        self._run = Runnable(assembled.program, backend).run
        self._areas = [area for area in AREAS if area.base in assembled.program.inputs]
        self._check = check
        self._writes_anywhere = ADDRESSES in self._areas and ADDRESSES.base in written_bases(
            assembled.program.body
        )
        """Whether it stores through an address that it has loaded."""
        self._name = f"the kernel {assembled.program.name}"
        self._outputs = {parameters.names[number] for number in parameters.written}
        self._footprints = {name: Footprint(name, name in self._outputs, 0) for name in parameters.names}
        """They have no bytes, which only a rehearsal can tell."""
        self._refiner = lru_cache(_VERDICTS)(self._new_refiner)
        """Equal launches share one, so that they count as one use of their memory."""
        self._race_free: set[Hashable] = set()

    @cached_property
    def _data_steers_races(self) -> bool:
        return depends_on_memory(self._assembled.program, LOOKING)

    def _likeness(self, blocks: int, passed: Passed) -> Hashable:
        """What is equal for two launches that have the same races, unless the data has a say in those."""
        numbers, regions, starts = passed.numbers.copy(), passed.regions, sorted(passed.regions)
        if all(low + regions[low] <= high for low, high in pairwise(starts)):
            bases = [numbers[index] for index in self._parameters.bases]
            for index, base in zip(self._parameters.bases, bases, strict=True):
                numbers[index] = bases.index(base)  # all that matters is which are the same
        return blocks, *numbers

    @cached_property
    def _rehearsals(self) -> Rehearsals:
        from .rehearsal import Rehearsals  # late, because few programs need it

        return Rehearsals(self._assembled.program, self._parameters, {LOOKING: const(False, LOOKING.dtype)})

    def _new_refiner(self, blocks: int, *numbers: Any) -> Refiner:
        return lambda name: self._rehearsals.touches(name, blocks, *numbers)

    def takes_only_addresses(self, values: Sequence[Any]) -> bool:
        kinds = self._parameters.kinds
        pointers = [value for kind, value in zip(kinds, values, strict=True) if kind.role == "pointer"]
        members = [each for value in pointers for each in getattr(value, "tensors", [value])]
        return all(isinstance(each, GlobalAddress) for each in members)

    def bind(self, blocks: int, values: Sequence[Any]) -> Call:
        passed = Passed(self._parameters, values, self._driver)
        uses = [
            (place, self._footprints.get(name) or Footprint(name, False, place.room, exact=False))
            for name, place in passed.places
        ]
        refiner = self._refiner(blocks, *passed.numbers) if uses else None
        return Call(self, blocks, passed, uses, refiner, self._likeness(blocks, passed))

    def issue(self, call: Call, line: Timeline | None, site: Site, is_operator: bool) -> None:
        """Check a launch against the host's other calls, and note it for those to come."""
        if call.uses:
            note(line, self._name, site, call.uses, call.refiner)
        if line and call.passed.has_arrays and not is_operator:
            line.finish()

    def launch(self, call: Call, stream: object) -> None:
        _, blocks, passed, uses, _, likeness = call
        slots, bases, buffers = min(blocks, self._assembled.slots), _NO_BASES, None
        if self._areas:
            buffers = {area.base: self._buffer(area, blocks, slots, passed) for area in self._areas}
            bases = [passed.provide(buffers[area.base]) if area.base in buffers else 0 for area in AREAS]
        if (uses or buffers) and self._check != "full":  # where an instrument finds the very bytes
            self._forget_unwritten(passed)
        last_block, looking = blocks, likeness not in self._race_free or self._data_steers_races
        try:
            launch = Launch([blocks, looking, *bases, *passed.numbers], slots, passed.regions, stream)
            is_clean = (
                self._run_instrumented(launch, passed) if self._assembled.instruments else self._run(launch)
            )
            if looking and is_clean:
                if len(self._race_free) >= _VERDICTS:
                    self._race_free.clear()
                self._race_free.add(likeness)
        except KernelError as error:
            last_block = error.core  # how far later blocks got depends on timing
            raise
        finally:
            passed.finish()
            if buffers and LOG.base in buffers:
                texts = log.texts(buffers[LOG.base], self._driver, self._assembled.printers, last_block)
                sys.stdout.writelines(texts)
                sys.stdout.flush()

    def can_repeat(self, call: Call) -> bool:
        """Whether a call can be launched again as it stands, with no memory of its own."""
        return call.passed.in_place and not self._areas and not self._assembled.instruments

    def _forget_unwritten(self, passed: Passed) -> None:
        for name, place in passed.places:
            if name in self._outputs:
                place.allocation.unwritten.clear()
        if self._writes_anywhere:
            for allocation in passed.allocations.values():
                allocation.unwritten.clear()

    def _run_instrumented(self, launch: Launch, passed: Passed) -> bool:
        numbers = list(launch.arguments)
        with ExitStack() as held:
            for instrument in self._assembled.instruments:
                numbers += held.enter_context(instrument.launching(passed, numbers[0], launch.slots))
            return self._run(launch._replace(arguments=numbers))

    def _buffer(self, area: Area, blocks: int, slots: int, passed: Passed) -> Buffer:
        if area is ADDRESSES:
            return passed.address_table()
        if area is WORKSPACE:
            return self._driver.allocate(WORKSPACE_BYTES)
        per_core = blocks * CORE_WORDS * 8 if area is COUNTERS else slots * log.PART_BYTES
        return self._driver.allocate(per_core * self._assembled.program.subcores)
