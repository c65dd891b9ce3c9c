"""The `native` and `cupy` backends, which differ only in their driver and in the dialect of C."""

from __future__ import annotations

import struct
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from ..check.findings import Finding
from ..drivers import Buffer, Driver
from ..ir.expr import SLOT
from ..ir.statements import Program
from ..memory.pool import Spares
from .c import Dialect, Source, render
from .c.protocol import HEADER_WORDS, RECORD_WORDS, Header, packing
from .cache import compile_once
from .interface import Backend, Executable, Launch, Step

if TYPE_CHECKING:
    from ..ir.sweep import Sweep

_HALT_BYTE = 8 * Header.HALT


class Compiled(Backend):
    def __init__(self, name: str, driver: Driver, dialect: Dialect) -> None:
        super().__init__(name, driver)
        self.dialect = dialect
        self.compiler = driver.compiler()
        self.controls = Spares(driver)
        """Control blocks. Only those that are still all zeros come back."""
        self.lock = driver.allocate(8)
        self._sweeps: dict[Hashable, object] = {}
        # A compiler or a GPU can be there and yet not work.
        self.prepare(Program("probe", (), [], SLOT))(Launch((), 1, {}))

    def prepare(self, program: Program) -> Executable:
        source = render(program, self.dialect)
        return _Kernel(self, source, compile_once(self.compiler, source.text, self.driver.load)).execute

    def prepare_sweep(self, sweep: Sweep) -> Step:
        from .c.sweeps import SCHEDULES  # late, because kernels do without

        schedule = SCHEDULES[self.dialect.suffix](sweep)
        key = sweep.form, schedule.variant
        if key not in self._sweeps:
            self._sweeps[key] = compile_once(self.compiler, schedule.source(), self.driver.load)
        entry, launch = self._sweeps[key], self.driver.launch
        geometry, slots, threads = schedule.geometry(self.driver.width)
        fixed, pack = schedule.arguments(geometry), struct.Struct(f"={len(sweep.elements)}Q").pack
        workers = self.driver.workers(slots, schedule.cost)
        return lambda addresses, stream: launch(entry, pack(*addresses) + fixed, workers, stream, 0, threads)


class _Kernel:
    def __init__(self, backend: Compiled, source: Source, entry: Any) -> None:
        self.backend, self.driver, self.source, self.entry = backend, backend.driver, source, entry
        self.program = program = source.program
        self.waits, self.words_per_slot = program.waits, program.subcores * source.core_words
        self.pack = struct.Struct(packing(program.parameters)).pack

    def execute(self, launch: Launch) -> list[Finding]:
        arguments, slots, regions, stream = launch
        backend, driver, source = self.backend, self.driver, self.source
        workers = (
            1 if slots == 1 else driver.workers(slots, sum(regions.values()) + slots * source.slab_bytes)
        )
        words = HEADER_WORDS + slots * self.words_per_slot
        control = backend.controls.take(8 * words)
        # A core that waits leaves its slab as it is; otherwise a worker reuses one, which stays in cache.
        pool = backend.pools.take((slots if self.waits else workers) * source.slab_bytes)
        stuck = False
        while True:
            packed = self.pack(pool.address, control.address, backend.lock.address, slots, stuck, *arguments)
            driver.launch(self.entry, packed, workers, stream, control.address + _HALT_BYTE)
            header = driver.read_words(control, HEADER_WORDS).tolist()
            if is_untouched := not any(header):
                break
            stuck = not header[Header.SIGNALLED]
            if not header[Header.BLOCKED] or (stuck and header[Header.HALT]):
                break
            driver.fill(control.address + 8 * Header.BLOCKED, 0, 16)
        backend.pools.give_back(pool)
        if is_untouched and not self.waits:
            backend.controls.give_back(control)
            return []
        return self._findings(control, words) if header[Header.REPORTED] else []

    def _findings(self, control: Buffer, words: int) -> list[Finding]:
        cores = self.driver.read_words(control, words)[HEADER_WORDS:].reshape(-1, self.source.core_words)
        records = cores[:, : len(self.program.sites) * RECORD_WORDS].reshape(len(cores), -1, RECORD_WORDS)
        found = []
        for core, site in zip(*records[:, :, 0].nonzero(), strict=True):
            rank_plus_one, *values = records[core, site].tolist()
            found.append(
                Finding(rank_plus_one - 1, int(core) % self.program.subcores, int(site), tuple(values))
            )
        return found
