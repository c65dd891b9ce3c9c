"""Timing, and the tables of ratios that a run ends with."""

from collections import defaultdict
from statistics import geometric_mean
from timeit import Timer
from typing import NamedTuple

from ascgpu.runtime.selection import current_backend

COPY_BYTES = 1 << 28
_QUEUED = 10


class Row(NamedTuple):
    title: str
    seconds: float
    speeds: dict
    """For each peer, its time over ours."""
    share: float | None
    """Of the GPU's copy bandwidth."""
    missed: list
    group: str | None


_rows = defaultdict(list)
_bandwidth = {}


def best(function, seconds=0.4):
    timer = Timer(function)
    once = timer.timeit(1)
    once = timer.timeit(10) / 10 if once < 1e-4 else once
    number = max(1, int(1e-3 / once))
    return min(timer.repeat(min(50, max(2, int(seconds / (once * number)))), number)) / number


def best_queued(function):
    """On a GPU, calls are queued back to back, as a program would make them, and waited for once."""
    backend = current_backend()
    if backend.name != "cupy":
        return best(function)

    def several():
        for _ in range(_QUEUED):
            function()
        backend.driver.synchronize()

    several()
    return best(several, 0.05) / _QUEUED


def _copy_bandwidth(driver):
    """Bytes read and written in a second by the GPU's own copy."""
    if driver not in _bandwidth:
        source, target = (driver.xp.ones(COPY_BYTES, "uint8") for _ in range(2))
        _bandwidth[driver] = 2 * COPY_BYTES / best_queued(lambda: driver.xp.copyto(target, source))
    return _bandwidth[driver]


def record(table, title, seconds, peers, nbytes=None, targets=None, group=None):
    """`peers` has each one's seconds, and `targets` the speed that is wanted against it."""
    backend = current_backend()
    share = nbytes / seconds / _copy_bandwidth(backend.driver) if nbytes and backend.name == "cupy" else None
    speeds = {name: theirs / seconds for name, theirs in peers.items()}
    missed = [
        f"{wanted:.3g}x {name}"
        for name, wanted in (targets or {}).items()
        if speeds.get(name, wanted) < wanted
    ]
    heading = f"{table}: {backend.name} ({backend.driver.description})"
    _rows[heading].append(Row(title, seconds, speeds, share, missed, group))


def _duration(seconds):
    return f"{seconds * 1e3:.3g} ms" if seconds > 1e-4 else f"{seconds * 1e6:.3g} µs"


def _means(rows):
    groups = {"all": rows} | {
        name: [row for row in rows if row.group == name] for name in {row.group: 0 for row in rows}
    }
    for name, members in groups.items() if all(row.group for row in rows) else ():
        peers = {
            peer: [row.speeds[peer] for row in members if peer in row.speeds]
            for row in members
            for peer in row.speeds
        }
        shares = [row.share for row in members if row.share]
        speeds = {peer: geometric_mean(each) for peer, each in peers.items()}
        yield Row(f"geometric mean, {name}", 0, speeds, geometric_mean(shares) if shares else None, [], None)


def tables():
    for heading, rows in _rows.items():
        peers, on_gpu = list({peer: 0 for row in rows for peer in row.speeds}), any(row.share for row in rows)
        lines = [["Job", "ascgpu", *peers, *["Of copy bandwidth"] * on_gpu, "Misses"]]
        lines.append(["---"] * len(lines[0]))
        for row in (*rows, *_means(rows)):
            speeds = (f"{row.speeds[peer]:.3g}x" if peer in row.speeds else "" for peer in peers)
            share = [f"{row.share:.0%}" if row.share else ""] * on_gpu
            lines.append(
                [
                    row.title,
                    _duration(row.seconds) if row.seconds else "",
                    *speeds,
                    *share,
                    ", ".join(row.missed),
                ]
            )
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        yield heading, [f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines]
