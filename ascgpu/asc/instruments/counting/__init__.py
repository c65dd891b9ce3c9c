"""The counts of a profile: a pass has each core keep a ledger, which the host reads after the launch."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from .... import config
from ....chips import Chip
from ....ir.statements import Program, Statement
from ...core import Core
from ...parameters import Parameters
from ...passing import Passed
from ..base import Instrument
from .counter import Counter
from .ledger import BASE, WORDS
from .reading import read_launch


class Counting(Instrument):
    inputs = (BASE, WORDS)

    def __init__(self, chip: Chip, parameters: Parameters) -> None:
        super().__init__(chip, parameters)
        self._sides: list[Counter] = []

    def on_side(self, body: list[Statement], core: Core) -> list[Statement]:
        self._sides.append(Counter(core, body))
        return self._sides[-1].instrumented()

    def on_program(self, program: Program) -> Program:
        self._name, self._subcores = program.name, program.subcores
        return program

    @contextmanager
    def launching(self, passed: Passed, blocks: int, slots: int) -> Iterator[Sequence[int]]:
        profiles, shape = list(config.profiles), (slots, self._subcores, -1)
        words = max(side.ledger.words for side in self._sides)
        total = slots * self._subcores * words
        buffer, finished = passed.driver.allocate(total * 8), False
        try:
            yield passed.provide(buffer), words
            finished = True
        finally:
            ledgers = passed.driver.read_words(buffer, total)
            likeness = self, blocks, finished, hashlib.sha1(ledgers.data, usedforsecurity=False).digest()
            read = partial(read_launch, self._name, self._sides, ledgers.reshape(shape), blocks, finished)
            for launches in profiles:
                launches.record(self._name, likeness, read)  # type: ignore[attr-defined]
