"""The `native` and `cupy` backends, which differ only in their driver and in the dialect of C."""

from __future__ import annotations

import struct
from typing import Any

from ..check.findings import Finding
from ..drivers import Buffer, Driver
from ..ir.expr import SLOT
from ..ir.statements import Program
from ..memory.pool import Spares
from .c import Dialect, Source, render
from .c.protocol import HEADER_WORDS, RECORD_WORDS, Header, packing
from .cache import compile_once
from .interface import Backend, Executable, Launch


class Compiled(Backend):
    def __init__(self, name: str, driver: Driver, dialect: Dialect) -> None:
        super().__init__(name, driver)
        self.dialect = dialect
        self.compiler = driver.compiler()
        self.controls = Spares(driver)
        """Control blocks. Only those that are still all zeros come back."""
        # A compiler or a GPU can be there and yet not work.
        self.prepare(Program("probe", (), [], SLOT))(Launch((), 1, {}))

    def prepare(self, program: Program) -> Executable:
        source = render(program, self.dialect)
        return _Kernel(self, source, self.driver.load(compile_once(self.compiler, source.text)))


class _Kernel:
    def __init__(self, backend: Compiled, source: Source, entry: Any) -> None:
        self.backend, self.driver, self.source, self.entry = backend, backend.driver, source, entry
        self.program = program = source.program
        self.pack = struct.Struct(packing(program.parameters)).pack
        # With nothing to report, no scratch memory and no way to hang, a launch can just be queued.
        self.queued = program.independent and not (program.sites or source.slab_bytes)

    def __call__(self, launch: Launch) -> list[Finding]:
        arguments, slots, regions, stream = launch
        backend, driver, source = self.backend, self.driver, self.source
        workers = driver.workers(slots, sum(regions.values()) + slots * source.slab_bytes)
        if self.queued:
            driver.launch(self.entry, self.pack(0, 0, slots, False, *arguments), workers, stream, 0)
            return []
        words = HEADER_WORDS + slots * self.program.subcores * source.core_words
        control = backend.controls.take(8 * words)
        # A core that waits leaves its slab as it is; otherwise a worker reuses one, which stays in cache.
        pool = backend.pools.take((slots if self.program.waits else workers) * source.slab_bytes)
        stuck = False
        while True:
            packed = self.pack(pool.address, control.address, slots, stuck, *arguments)
            driver.launch(self.entry, packed, workers, stream, control.address + 8 * Header.HALT)
            header = driver.read_words(control, HEADER_WORDS).tolist()
            stuck = not header[Header.SIGNALLED]
            if not header[Header.BLOCKED] or (stuck and header[Header.HALT]):
                break
            driver.fill(control.address + 8 * Header.BLOCKED, 0, 16)
        backend.pools.give_back(pool)
        if not any(header) and not self.program.waits:
            backend.controls.give_back(control)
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
