"""A picture of one core's steps: a lane for each pipe, and an arrow from each set to the wait it releases."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..asc.instruments.counting.records import Order, Step
from ..check.ordering import ALL, VECTOR_FUNCTION
from .layout_picture import WIDTH
from .markup import Markup, tag, width_of
from .tables import place_of

_AS_DATA_FLOWS = ("S", "MTE2", "MTE1", "M", "FIX", "V", "MTE3")
_LANE, _BOX, _GAP, _MARK, _TOP = 58, 24, 3, 9, 4


class _Placed(NamedTuple):
    step: Step
    label: str
    left: float
    right: float


def _placed(steps: Sequence[Step], lanes: Sequence[str]) -> dict[int, _Placed]:
    """Each step goes as far left as its pipe and its wait allow. Like instructions in a row are one box."""
    ends = dict.fromkeys(lanes, 8.0)
    placed: dict[int, _Placed] = {}
    for number, step in enumerate(steps):
        if step.kind == "work" and number and steps[number - 1] == step:
            continue
        run = next((n for n, each in enumerate(steps[number:]) if each != step), len(steps) - number)
        label = step.name + f" x{run}" * (run > 1) if step.kind == "work" else ""
        if step.kind == "work" and step.location and step.name == VECTOR_FUNCTION:
            label = _called(step) + label.removeprefix(step.name)
        # S issues everything, so what it does or waits for comes before all that follows.
        held = lanes if step.pipe in (ALL, "S") else [step.pipe]
        left = max(
            ends[each] for each in (held if step.kind != "set" and step.kind != "wait" else [step.pipe])
        )
        if step.released_by is not None:
            left = max(left, placed[step.released_by].right + 2 * _GAP)
        right = left + (width_of(label) + 14 if label else _MARK)
        ends |= {each: max(ends[each], right + _GAP) for each in held}
        placed[number] = _Placed(step, label, left, right)
    return placed


def _called(step: Step) -> str:
    assert step.location
    name = step.location.line[step.location.start : step.location.end].partition("(")[0]
    return f"vf {name}" if name.replace(".", "_").isidentifier() else step.name


def order_picture(order: Order) -> Markup:
    steps = [
        each._replace(pipe="S") if each.pipe == ALL and each.kind in ("set", "wait") else each
        for each in order.steps
    ]
    lanes = [pipe for pipe in _AS_DATA_FLOWS if any(each.pipe == pipe for each in steps)] or ["S"]
    placed = _placed(steps, lanes)
    middles = {pipe: _TOP + (row + 0.5) * _LANE for row, pipe in enumerate(lanes)}
    width, height = max(each.right for each in placed.values()) + 30, 2 * _TOP + len(lanes) * _LANE
    parts = [tag("path", class_="rail", d=f"M0 {y}H{max(width, WIDTH):.0f}") for y in middles.values()]
    for each in placed.values():
        shapes = [tag("title", _described(each.step, steps)), *_shapes(each, middles, height)]
        if each.step.released_by is not None:
            shapes += _arrow(placed[each.step.released_by], each, middles)
        parts.append(tag("g", *shapes, class_=f"step {each.step.kind} {each.step.pipe}"))
    if order.is_cut:
        parts += [tag("text", "…", x=width - 18, y=y - 4) for y in middles.values()]
    names = [tag("text", pipe, class_=f"lane {pipe}", x=8, y=y + 4) for pipe, y in middles.items()]
    picture = tag(
        "svg", *parts, width=round(width), height=height, role="img", aria_label="Each pipe's order"
    )
    scrolled = tag("div", picture, class_="scrolled", tabindex=0)
    return tag("div", tag("svg", *names, width=52, height=height), scrolled, class_="order")


def _shapes(placed: _Placed, middles: dict[str, float], height: int) -> Iterator[Markup]:
    step, label, left, right = placed
    y, centre = middles.get(step.pipe, height / 2), (left + right) / 2
    tall = height - 2 * _TOP - 12 if step.pipe == ALL else _BOX + 10 * (step.kind == "barrier")
    if step.kind == "work":
        yield tag("rect", class_="tint", x=left, y=y - tall / 2, width=right - left, height=tall, rx=4)
        yield tag("text", label, x=left + 7, y=y + 4)
    elif step.kind == "barrier":
        yield tag("rect", class_="bar", x=centre - 2, y=y - tall / 2, width=4, height=tall)
    elif step.kind == "block":
        yield tag("path", class_="boundary", d=f"M{centre:.1f} 0V{height}")
    else:
        yield tag("circle", class_="solid" if step.kind == "set" else "ring", cx=centre, cy=y, r=4)
        if step.name.startswith("cross_core"):
            yield tag("text", "↑" if step.kind == "set" else "↓", class_="name", x=centre - 3.5, y=y - 9)


def _arrow(setter: _Placed, waiter: _Placed, middles: dict[str, float]) -> list[Markup]:
    (x0, y0), (x1, y1) = (
        ((each.left + each.right) / 2, middles[each.step.pipe]) for each in (setter, waiter)
    )
    down = 1 if y1 > y0 else -1
    y0, y1, bend = y0 + 4 * down, y1 - 5 * down, down * max(abs(y1 - y0) / 2, 30)
    curve = f"M{x0:.1f} {y0}C{x0:.1f} {y0 + bend} {x1:.1f} {y1 - bend} {x1:.1f} {y1 - 5 * down}"
    head = f"M{x1:.1f} {y1}l-3.5 {-7 * down}h7Z"
    kind = f"arrow {setter.step.pipe}" + " back" * (down < 0)
    return [tag("g", tag("path", class_="shaft", d=curve), tag("path", class_="solid", d=head), class_=kind)]


def _described(step: Step, steps: Sequence[Step]) -> str:
    what = {
        "set": f"{step.name}: {step.pipe} signals {step.flag}",
        "wait": f"{step.name}: {step.pipe} waits for {step.flag}",
        "barrier": f"{step.name}: a barrier on {step.pipe}",
        "work": f"{step.name} on {step.pipe}",
    }.get(step.kind, step.name)
    lines, place = [what], step.location
    while place:
        lines.append(f"{'from ' * (len(lines) > 1)}{place_of(place)}  {place.line.strip()}")
        place = place.caller
    if step.released_by is not None and (place := (setter := steps[step.released_by]).location):
        lines.append(f"released by {setter.name} on {setter.pipe}, at {place_of(place)}")
    return "\n".join(lines)
