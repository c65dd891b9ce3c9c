"""A picture of a local memory: all of it as a thin bar, and under that its buffers, magnified."""

from __future__ import annotations

from collections.abc import Iterator

from ..asc.instruments.counting.records import Buffer, MemoryUse
from .markup import Markup, fitted, tag, width_of
from .tables import place_of

WIDTH = 1100
_BAR, _FUNNEL, _ROW, _GAUGE, _CAPTION = 8, 16, 44, 6, 15
_COLOURS = 6


def _size(nbytes: int) -> str:
    return f"{nbytes / 1024:g} KiB" if nbytes % 256 == 0 and nbytes >= 1024 else f"{nbytes:,} B"


def _stacked(spans: list[tuple[float, float]]) -> list[int]:
    """A row for each span, such that those in one row do not meet."""
    rows: list[list[tuple[float, float]]] = []
    chosen = []
    for start, end in spans:
        free = (n for n, row in enumerate(rows) if all(end <= low or high <= start for low, high in row))
        chosen.append(next(free, len(rows)))
        rows += [[]] * (chosen[-1] == len(rows))
        rows[chosen[-1]].append((start, end))
    return chosen


def layout_picture(memory: MemoryUse) -> Markup:
    buffers = memory.buffers
    low, high = min(each.start for each in buffers), max(each.start + each.reserved for each in buffers)
    scale, whole, top = WIDTH / (high - low), WIDTH / memory.size, _BAR + _FUNNEL
    rows = _stacked([(each.start, each.start + each.reserved) for each in buffers])
    bottom = top + (max(rows) + 1) * (_ROW + 4)
    funnel = f"M{low * whole:.1f} {_BAR}H{high * whole:.1f}L{WIDTH} {top}H0Z"
    parts = [tag("rect", class_="free", width=WIDTH, height=_BAR), tag("path", class_="funnel", d=funnel)]
    narrow = []
    for number, (each, row) in enumerate(zip(buffers, rows, strict=True)):
        x, width, y = (each.start - low) * scale, each.reserved * scale, top + row * (_ROW + 4)
        in_bar = tag("rect", class_="solid", x=each.start * whole, width=each.reserved * whole, height=_BAR)
        shapes = [tag("title", _described(each)), in_bar, *_box(each, x, y, width)]
        parts.append(tag("g", *shapes, class_=f"buffer c{number % _COLOURS}"))
        if fitted(each.name, each.nbytes * scale - 12) != each.name:
            narrow.append((each, x + width / 2, y + _ROW))
    captions = [f"{each.name} ({_size(each.reserved)})" for each, _, _ in narrow]
    lefts = [min(x + 3, WIDTH - width_of(text)) for text, (_, x, _) in zip(captions, narrow, strict=True)]
    # From the right, so that a line passes to the left of the captions that it goes by.
    spans = [(left - 6, left + width_of(text) + 6) for left, text in zip(lefts, captions, strict=True)]
    levels = _stacked(spans[::-1])[::-1]
    for text, left, level, (_, x, y) in zip(captions, lefts, levels, narrow, strict=True):
        base = bottom + (level + 1) * _CAPTION
        parts.append(tag("path", class_="leader", d=f"M{x:.1f} {y}V{base - 3}"))
        parts.append(tag("text", text, x=left, y=base - 3))
    height = bottom + (max(levels, default=-1) + 1) * _CAPTION + 2
    label = f"The layout of {memory.name}"
    return tag(
        "svg", *parts, class_="layout", viewBox=f"-1 0 {WIDTH + 2} {height}", role="img", aria_label=label
    )


def _box(buffer: Buffer, x: float, y: int, width: float) -> Iterator[Markup]:
    each = width / buffer.buffers
    for number in range(buffer.buffers):
        left = x + number * each
        yield tag("rect", class_="tint", x=left, y=y, width=max(each, 1.0), height=_ROW - _GAUGE)
        if fitted(buffer.name, each - 12) == buffer.name:
            name = buffer.name + f" [{number}]" * (buffer.buffers > 1)
            detail = f"{_size(buffer.nbytes)} at {buffer.start + number * buffer.nbytes:#x}"
            name = name if width_of(name) <= each - 12 else buffer.name
            detail = detail if width_of(detail) <= each - 12 else fitted(_size(buffer.nbytes), each - 12)
            yield tag("text", name, class_="name", x=left + 6, y=y + 16)
            yield tag("text", detail, class_="faint", x=left + 6, y=y + 31)
    gauge = {"x": x, "y": y + _ROW - _GAUGE, "height": _GAUGE}
    yield tag("rect", class_="free", width=width, **gauge)
    yield tag("rect", class_="solid", width=width * buffer.touched / buffer.reserved, **gauge)


def _described(buffer: Buffer) -> str:
    place = buffer.location
    return (
        f"{buffer.name}: {buffer.kind}, {buffer.buffers} x {buffer.nbytes:,} bytes\n"
        f"bytes {buffer.start:,}..{buffer.start + buffer.reserved - 1:,}; {buffer.touched:,} touched\n"
        f"{place_of(place)}  {place.line.strip()}"
    )
