"""Faults in how cores share global memory, and the L1 of a block."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ...check.races import is_race_check
from ...check.sharing import ledger, pieces
from ...check.sharing.events import Event
from ...check.sharing.faults import Fault
from ...check.sharing.meetings import Team
from ...check.sharing.recording import Side, Use, record
from ...check.sharing.replay import Replay
from ...chips import Chip
from ...dtypes import bool_, int64
from ...errors import KernelWarning
from ...ir.access import GLOBAL, Access, Memory
from ...ir.arithmetic import cast, minimum, where
from ...ir.dataflow import written_bases
from ...ir.expr import SLOT, SLOTS, SUBCORE, Expr, Input
from ...ir.statements import Statement, descend
from ..areas import ADDRESSES
from ..core import Core
from ..parameters import Parameters
from ..passing import Passed
from .base import Instrument

LEDGER, CAPACITY, WATCHED = (Input(name, int64) for name in ("ledger", "ledger_rows", "watched_arguments"))
SHARES_L1 = Input("shares_l1", bool_)
_OTHERS = 62
"""The bit of `WATCHED` for the later arguments, and for memory that no argument points to."""
FEWEST_ROWS, MOST_ROWS, ROWS_PER_BLOCK = 1 << 18, 1 << 21, 16
"""The ledger has a row for every four watched bytes, within these limits, and more for each block."""


class Sharing(Instrument):
    inputs = (LEDGER, CAPACITY, WATCHED, SHARES_L1)

    def __init__(self, chip: Chip, parameters: Parameters) -> None:
        super().__init__(chip, parameters)
        self.sites: list[Use | Event] = []
        self.memories: set[Memory] = {GLOBAL}
        self.shares_l1 = self.writes_anywhere = False

    def on_side(self, body: list[Statement], core: Core) -> list[Statement]:
        self.kernel_type, subcores, first = core.kernel_type, core.kernel_type.core_count, len(self.sites)
        if core.side == "cube" and subcores > 1:
            self.memories.add(core.memories["L1"])
        self.writes_anywhere |= ADDRESSES.base in written_bases(body)
        orders_pipes = any(map(is_race_check, descend(body)))
        store_pipe = ("FIX" if core.side == "cube" else "MTE3") if orders_pipes else None
        column, number = (cast(each, int64) * subcores + cast(SUBCORE, int64) for each in (SLOT, core.block))
        place = ledger.Place(LEDGER, cast(SLOTS, int64) * subcores, CAPACITY, column, number)
        side = Side(core.block, place, subcores, store_pipe, self.memories, _is_watched)
        body = record(body, side, self.sites)
        self.shares_l1 = core.side == "vector" and any(
            isinstance(each, Use) and each.memory is not GLOBAL for each in self.sites[first:]
        )
        return body

    @contextmanager
    def launching(self, passed: Passed, blocks: int, slots: int) -> Iterator[Sequence[Any]]:
        watched, subcores = self._watched(passed), self.kernel_type.core_count
        rows = (
            min(max(sum(watched.values()) // 4, FEWEST_ROWS), MOST_ROWS) + blocks * subcores * ROWS_PER_BLOCK
        )
        columns = slots * subcores
        buffer = ledger.allocate(passed.driver, columns, rows // columns)
        bits = sum({1 << min(number, _OTHERS) for number in (*watched, _OTHERS)})
        yield passed.provide(buffer), rows // columns, bits, self.shares_l1
        cube_cores, vector_cores = self.kernel_type.cores.values()
        self._judge(
            *ledger.read(passed.driver, buffer, columns),
            Team(blocks, cube_cores, vector_cores, blocks <= slots),
        )

    def _watched(self, passed: Passed) -> dict[int, int]:
        """The sizes of the arguments that the kernel may write, or that overlap such a one, by number."""
        regions = {number: each[:2] for number, each in self.parameters.pointers(passed.numbers).items()}
        written = [regions[number] for number in self.parameters.written if number in regions]
        return {
            number: size
            for number, (base, size) in regions.items()
            if self.writes_anywhere
            or any(low < base + size and base < low + length for low, length in written)
        }

    def _judge(self, rows: ledger.Rows, lost: dict[int, int], launch: Team) -> None:
        sites = pieces.Sites(self.sites)
        is_use, incomplete = sites.is_use[rows["site"]], set(lost)
        uses, events = pieces.with_addresses(rows[is_use], sites, launch.subcores), rows[~is_use]
        uses, is_finished = pieces.contested_rows(pieces.without_zeroing(uses, events, sites), sites), True
        if len(uses):
            for core, time in events[["core", "forgotten"]][events["forgotten"] > 0].tolist():
                lost[core] = min(time, lost.get(core, time))
            incomplete |= {*lost, *uses["core"][uses["forgotten"] > 0].tolist()}
            try:
                is_finished = Replay(uses, events, sites, launch, lost).run()
            except Fault as fault:
                raise fault.error(self.parameters.names, launch.subcores, self._name_core) from None
        if incomplete:
            self._warn(
                min(incomplete) // launch.subcores, "this core's accesses were too many and too irregular"
            )
        elif not is_finished:
            self._warn(0, "which signal pairs with which wait depends on timing")

    def _warn(self, block: int, reason: str) -> None:
        writer = next((each for each in self.sites if isinstance(each, Use) and each.writes), None)
        if writer is None:
            return
        message = f"Only a part of this launch was checked for races between cores, because {reason}."
        warning = KernelWarning("partly-checked", message, writer.location, block, None)
        warnings.warn_explicit(warning, KernelWarning, warning.filename, warning.lineno)

    def _name_core(self, core: int) -> str:
        block, subcore = divmod(core, self.kernel_type.core_count)
        if self.kernel_type.core_count == 1:
            return f"core {block}"
        vector = f"vector core{f' {subcore - 1}' * (self.kernel_type.cores['vector'] > 1)}"
        return f"block {block}'s {vector if subcore else 'cube core'}"


def _is_watched(access: Access) -> Expr:
    if access.memory is not GLOBAL:
        return SHARES_L1
    assert access.bounds
    argument = access.bounds.argument
    return WATCHED >> where(argument < 0, _OTHERS, minimum(argument, _OTHERS)) & 1 != 0
