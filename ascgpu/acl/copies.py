"""Copies and fills. A side is a device address, an address from `aclrtMallocHost`, an array or a buffer."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .. import config
from ..drivers import HOST, Rows, home_of
from ..drivers.host import bytes_at
from ..drivers.libraries import Layout
from ..drivers.thread import THREAD
from ..dtypes import uint8
from ..errors import AclError, type_name
from ..memory import transfers
from ..memory.arrays import is_writable
from ..memory.space import FIRST_ADDRESS, PINNED_MEMORY, Allocation, Place
from ..memory.transfers import Side
from ..runtime.contexts import Context, current_context, working_context
from ..runtime.faults import user_site
from ..runtime.hazards import Uses, note
from ..runtime.selection import current_backend
from ..runtime.streams import Stream, wait_for_computing_streams
from ..runtime.timelines import BUSY, observe
from ..runtime.touches import Footprint
from ..status import Status
from .arguments import device_bytes, integer, invalid, member, not_found, within
from .constants import VALUES, aclrtMemcpyKind

__all__ = [
    "aclrtMemcpy",
    "aclrtMemcpy2d",
    "aclrtMemcpy2dAsync",
    "aclrtMemcpyAsync",
    "aclrtMemset",
    "aclrtMemsetAsync",
]

MAX_WIDTH, MAX_HEIGHT = 5_000_000, 5_242_880
_DIRECTIONS = {
    (source, target): VALUES[f"ACL_MEMCPY_{start}_TO_{end}"]
    for source, start in enumerate(("HOST", "DEVICE"))
    for target, end in enumerate(("HOST", "DEVICE"))
}
"""By whether the source, and the target, is on a device."""
_HOST_TO_HOST, _DEVICE_TO_DEVICE = _DIRECTIONS[0, 0], _DIRECTIONS[1, 1]
_TO_OR_FROM_HOST = (_DIRECTIONS[0, 1], _DIRECTIONS[1, 0])
_STAGED = VALUES["ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE"]
_INVALID = Status.ACL_ERROR_RT_PARAM_INVALID


def _at_address(name: str, address: int, nbytes: int) -> Side:
    if address >= FIRST_ADDRESS:
        place = device_bytes(name, address, nbytes)
    elif pinned := PINNED_MEMORY.find(address):
        place = within(name, pinned, nbytes)
    else:
        why = (
            f"{address:#x} is no device address, nor a live one from aclrtMallocHost; "
            "pass other host memory as an array or a buffer"
        )
        raise not_found(name, address, why, _INVALID)
    allocation = place.allocation
    home = HOST if allocation.device is None else allocation.driver
    return Side(home, place.real_address, allocation.device, allocation, allocation.driver)


def _side(name: str, where: Any, nbytes: int, context: Context, *, written: bool) -> Side:
    if isinstance(where, int | np.integer):
        return _at_address(name, int(where), nbytes)
    try:
        array = where if home_of(where) else np.asarray(memoryview(where))
    except (TypeError, ValueError):
        raise invalid(f"`{name}` must be an address, an array or a buffer, not {type_name(where)}") from None
    if array.dtype.hasobject:
        raise invalid(f"`{name}` holds Python objects, which have no bytes to copy")
    if nbytes > array.nbytes:
        raise invalid(f"`{name}` has {array.nbytes} bytes, and this needs {nbytes}")
    if written and not (is_writable(array) and array.flags.c_contiguous):
        raise invalid(f"`{name}` must be writable and C-contiguous")
    driver, strided = home_of(array) or HOST, None if array.flags.c_contiguous else array
    address = driver.address(array)
    if driver is not HOST:
        return Side(driver, address, context.device_id, array, None, strided)
    pinned = PINNED_MEMORY.find(address)
    consecutive = nbytes if strided is None else array.itemsize
    if pinned and pinned.room and consecutive <= pinned.room:
        return _at_address(name, address, consecutive)._replace(strided=strided)
    return Side(HOST, address, None, array, None, strided)


def _direction(target: Side, source: Side) -> Any:
    return _DIRECTIONS[source.device is not None, target.device is not None]


def _sides(dst: Any, src: Any, rows: Rows, context: Context) -> tuple[Side, Side]:
    target = _side("dst", dst, rows.span(rows.target_pitch), context, written=True)
    source = _side("src", src, rows.span(rows.source_pitch), context, written=False)
    if target.device != source.device and _direction(target, source) is _DEVICE_TO_DEVICE:
        for name, device in (("dst", target.device), ("src", source.device)):
            if device != context.device_id and device not in context.device.peers:
                raise AclError(
                    _INVALID,
                    f"`{name}` is on device {device}, and a copy between devices needs "
                    f"aclrtDeviceEnablePeerAccess({device}, 0) on the current one, {context.device_id}",
                )
    return target, source


def _count(count: int, limit_name: str, limit: int) -> int:
    count = integer("count", count)
    if count > integer(limit_name, limit):
        raise invalid(f"`count` is {count}, which is more than `{limit_name}`, {limit}")
    return count


def _after_earlier_work() -> Context:
    """The chip waits for nothing here. Below `check=full`, a program may rely on the first wait."""
    context = current_context()
    if not THREAD.in_callback:
        context.default_stream.catch_up()
        line = context.default_stream.timeline
        if (line in BUSY or line.clock.ticks or line.clock.holds) and config.requested().check != "full":
            observe(line.now(), waited=False)
        context.default_stream.raise_failure()
    wait_for_computing_streams()
    return context


def _snapshot(source: Side, nbytes: int) -> Side:
    source = transfers.gathered(source)
    content = bytes_at(source.address, nbytes).copy()
    return Side(HOST, HOST.address(content), None, content, None)


def _use(name: str, side: Side, rows: Rows, *, written: bool) -> Uses:
    """There is none unless the memory comes from `acl`."""
    allocation, (width, height, target_pitch, source_pitch) = side.owner, rows
    if not (isinstance(allocation, Allocation) and width and height):
        return ()
    pitch = target_pitch if written else source_pitch
    if side.strided is not None:
        footprint = Footprint(name, written, min(width, side.strided.itemsize))
    elif height > 1:
        footprint = Footprint.of(name, written, Layout(uint8, (height, width), (pitch, 1)))
    else:
        footprint = Footprint(name, written, width)
    return ((Place(allocation, side.address - allocation.buffer.address), footprint),)


def _uses(target: Side, source: Side, rows: Rows) -> Uses:
    return *_use("dst", target, rows, written=True), *_use("src", source, rows, written=False)


def _copy(call: str, target: Side, source: Side, rows: Rows) -> None:
    note(None, call, user_site(4), _uses(target, source, rows))
    transfers.copy(target, source, rows)


def _queue(call: str, queue: Stream, uses: Uses, work: Callable[..., None], *, waits: bool) -> None:
    """The work takes the driver and its handle for the stream."""
    driver = current_backend().driver
    note(queue.timeline, call, user_site(4), uses)
    if waits:
        queue.run_now(driver, partial(work, driver))
        queue.timeline.finish()
    else:
        queue.submit(driver, partial(work, driver))


def _queue_copy(
    call: str, queue: Stream, target: Side, source: Side, rows: Rows, *, staged: bool = False
) -> None:
    work, is_kept = (
        partial(transfers.copy_in_order, target, source, rows),
        target.keeper and (staged or source.keeper),
    )
    _queue(call, queue, _uses(target, source, rows), work, waits=not is_kept)


def aclrtMemcpy(dst: Any, destMax: int, src: Any, count: int, kind: int) -> None:
    """The two sides decide the direction, not `kind`."""
    context = _after_earlier_work()
    member("kind", kind, aclrtMemcpyKind)
    rows = Rows(_count(count, "destMax", destMax))
    _copy("aclrtMemcpy", *_sides(dst, src, rows, context), rows)


def aclrtMemcpyAsync(dst: Any, destMax: int, src: Any, count: int, kind: int, stream: Stream | None) -> None:
    """With host memory that is not pinned, it returns only after the copy."""
    context, chosen = working_context(), member("kind", kind, aclrtMemcpyKind)
    queue, rows = context.stream(stream), Rows(_count(count, "destMax", destMax))
    target, source = _sides(dst, src, rows, context)
    if _HOST_TO_HOST in (chosen, _direction(target, source)):
        raise AclError(
            Status.ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "`kind`, or `dst` and `src`, ask for a copy from host to host, which only aclrtMemcpy makes",
        )
    staged = chosen is _STAGED and source.device is None
    if staged:
        note(None, "aclrtMemcpyAsync", user_site(), _use("src", source, rows, written=False))
        source = _snapshot(source, rows.width)
    _queue_copy("aclrtMemcpyAsync", queue, target, source, rows, staged=staged)


def _rows(dpitch: int, spitch: int, width: int, height: int) -> Rows:
    rows = Rows(
        integer("width", width),
        integer("height", height),
        integer("dpitch", dpitch),
        integer("spitch", spitch),
    )
    for name, value, limit_name, limit in (
        ("width", rows.width, "`dpitch`, ", rows.target_pitch),
        ("width", rows.width, "`spitch`, ", rows.source_pitch),
        ("width", rows.width, "", MAX_WIDTH),
        ("height", rows.height, "", MAX_HEIGHT),
    ):
        if value > limit:
            raise invalid(f"`{name}` is {value}, and must be at most {limit_name}{limit}")
    return rows


def _sides_2d(
    dst: Any, src: Any, rows: Rows, kind: int, context: Context, *allowed: Any
) -> tuple[Side, Side]:
    chosen, (target, source) = member("kind", kind, aclrtMemcpyKind), _sides(dst, src, rows, context)
    if source.strided is not None:
        raise invalid(
            "`src` must be C-contiguous, as `spitch` gives its layout; pass the array that it views"
        )
    for what, direction in (
        ("`kind`", chosen),
        ("the direction of `src` and `dst`", _direction(target, source)),
    ):
        if direction not in allowed:
            raise invalid(
                f"{what} is {direction.name}, and must be {' or '.join(each.name for each in allowed)}"
            )
    return target, source


def aclrtMemcpy2d(dst: Any, dpitch: int, src: Any, spitch: int, width: int, height: int, kind: int) -> None:
    """Copy `height` rows of `width` bytes to or from the host. The pitches count bytes too."""
    context, rows = _after_earlier_work(), _rows(dpitch, spitch, width, height)
    _copy("aclrtMemcpy2d", *_sides_2d(dst, src, rows, kind, context, *_TO_OR_FROM_HOST), rows)


def aclrtMemcpy2dAsync(
    dst: Any, dpitch: int, src: Any, spitch: int, width: int, height: int, kind: int, stream: Stream | None
) -> None:
    """It also copies from device to device."""
    context, rows = working_context(), _rows(dpitch, spitch, width, height)
    sides = _sides_2d(dst, src, rows, kind, context, *_TO_OR_FROM_HOST, _DEVICE_TO_DEVICE)
    _queue_copy("aclrtMemcpy2dAsync", context.stream(stream), *sides, rows)


def _filling(devPtr: Any, maxCount: int, value: int, count: int, context: Context) -> tuple[Side, int, int]:
    count, byte = _count(count, "maxCount", maxCount), integer("value", value, -(1 << 31)) & 0xFF
    return _side("devPtr", devPtr, count, context, written=True), byte, count


def aclrtMemset(devPtr: Any, maxCount: int, value: int, count: int) -> None:
    """Set `count` bytes to the low byte of `value`."""
    target, byte, count = _filling(devPtr, maxCount, value, count, _after_earlier_work())
    note(None, "aclrtMemset", user_site(), _use("devPtr", target, Rows(count), written=True))
    transfers.fill(target, byte, count)


def aclrtMemsetAsync(devPtr: Any, maxCount: int, value: int, count: int, stream: Stream | None) -> None:
    context = working_context()
    queue, (target, byte, count) = context.stream(stream), _filling(devPtr, maxCount, value, count, context)
    uses, work = (
        _use("devPtr", target, Rows(count), written=True),
        partial(transfers.fill_in_order, target, byte, count),
    )
    _queue("aclrtMemsetAsync", queue, uses, work, waits=not target.keeper)
