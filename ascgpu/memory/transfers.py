"""Copying and filling bytes, wherever they lie."""

from __future__ import annotations

from typing import Any, NamedTuple

from ..drivers import HOST, Driver, Rows
from .arrays import flat_copy


class Side(NamedTuple):
    """One end of a copy."""

    driver: Driver
    """In whose memory it lies."""
    address: int
    device: int | None
    """None on the host."""
    owner: object
    """What keeps it alive."""
    keeper: Driver | None
    """The driver whose queued work finishes before it is freed; None if the caller can drop it unseen."""
    strided: Any = None
    """A source array that is not C-contiguous. It is gathered only when the copy's turn comes."""


def gathered(source: Side) -> Side:
    """The source as consecutive bytes."""
    if source.strided is None:
        return source
    array = flat_copy(source.strided)
    source.driver.wait(None)  # the copy may be another GPU's
    return Side(source.driver, source.driver.address(array), source.device, array, None)


def copy(target: Side, source: Side, rows: Rows) -> None:
    """Copy now, after all the work that either side's driver has queued."""
    driver = source.driver if target.driver is HOST else target.driver
    for each in {target.keeper or target.driver, source.keeper or source.driver}:
        each.synchronize()
    source = gathered(source)
    _queue(target, source, rows, driver, None)
    driver.wait(None)


def copy_in_order(target: Side, source: Side, rows: Rows, driver: Driver, stream: object) -> None:
    """Copy after a stream's earlier work. It is only queued where both sides are sure to outlast it."""
    # Another GPU's memory, or a CuPy array that any stream may be writing.
    is_foreign = any(side.driver is not HOST and side.keeper is not driver for side in (target, source))
    if is_foreign or source.strided is not None:
        driver.wait(stream)
        return copy(target, source, rows)
    _queue(target, source, rows, driver, stream)
    if target.keeper is not driver or source.keeper is not driver:
        driver.wait(stream)


def fill(target: Side, byte: int, nbytes: int) -> None:
    if target.keeper and target.keeper is not target.driver:
        target.keeper.synchronize()
    if nbytes:
        target.driver.fill(target.address, byte, nbytes)


def fill_in_order(target: Side, byte: int, nbytes: int, driver: Driver, stream: object) -> None:
    if target.driver is driver and target.keeper is driver and nbytes:
        driver.queue_fill(target.address, byte, nbytes, stream)
    else:
        driver.wait(stream)
        fill(target, byte, nbytes)


def _queue(target: Side, source: Side, rows: Rows, driver: Driver, stream: object) -> None:
    if not rows.width or not rows.height:
        return
    distance = target.address - source.address
    if driver is HOST or not -rows.span(rows.target_pitch) < distance < rows.span(rows.source_pitch):
        return driver.queue_copy(target.address, source.address, rows, stream)
    spare = driver.allocate(rows.width * rows.height)  # CUDA leaves an overlapping copy undefined
    driver.queue_copy(spare.address, source.address, rows._replace(target_pitch=rows.width), stream)
    driver.queue_copy(target.address, spare.address, rows._replace(source_pitch=rows.width), stream)
    driver.wait(stream)
