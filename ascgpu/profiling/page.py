"""A profile as one HTML page, which runs no script and fetches nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..asc.instruments.counting.records import Counts, Launch, Launches, Order
from . import tables
from .layout_picture import layout_picture
from .markup import Markup, tag
from .order_picture import order_picture
from .tables import Cell, Share, Spread, Sum, Table, plural

OPENING = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="ascgpu profile">
"""
"""A file that starts so is a profile."""
_HEAD = """<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"""
_CLASSES = {"n": "number", "c": "code", "t": None}
_UNFOLDED = 3
"""How many launches start open."""
_TERMS = {
    "Instruction": tables.INSTRUCTION,
    "Bytes": "Those of each operand's active lanes, in GM and in the local memories. What an operand repeats "
    "by a stride of 0 counts once. A register load reads its full width.",
    "Lane use": "Active lanes, over the lanes of the 256-byte repeats or registers that were issued.",
    "Touched": "The distinct bytes that one block reads or writes, on the core where that is most.",
    "Core": "With more blocks than cores, a core runs several in turn, and its counts are their sum.",
}


def as_page(launches: Launches, title: str) -> str:
    style = Markup(Path(__file__).with_name("page.css").read_text(encoding="utf-8"))
    terms = (
        tag(kind, text) for term in _TERMS.items() for kind, text in zip(("dt", "dd"), term, strict=True)
    )
    body = tag(
        "main",
        tag("h1", title.removesuffix(".html").removesuffix(".profile"), tag("small", "ascgpu profile")),
        tag("p", tables.CAVEAT if launches else tables.NOTHING, class_="hint"),
        *([_contents(launches)] if len(launches) > 1 else []),
        *(tag("p", each, class_="remark") for each in tables.left_out(launches)),
        *(_launch(launch, number) for number, launch in enumerate(launches, 1)),
        tag("footer", tag("h3", "What is counted"), tag("dl", *terms)),
    )
    return f"{OPENING}{_HEAD}{tag('title', title)}\n{tag('style', style)}\n{body}\n</html>\n"


def _contents(launches: Launches) -> Markup:
    rows = []
    for number, launch in enumerate(launches, 1):
        total = Counts.total(launch.pipes.values())
        amounts = launch.times, launch.blocks, total.instructions, total.read["GM"], total.written["GM"]
        link = tag("a", f"{number}. {launch.kernel}", href=f"#launch-{number}")
        rows.append([link, launch.chip, *(f"{each:,}" for each in amounts), tables.lane_use(total)])
    headings = ("kernel", "chip", "launches", "blocks", "instructions", "GM read", "GM written", "lane use")
    return _table(Table(headings, "ttnnnnnn", rows), "launches")


def _launch(launch: Launch, number: int) -> Markup:
    heading = tag("summary", tag("h2", f"{number}. {launch.kernel}"), tag("span", tables.summary(launch)))
    is_open = "" if number <= _UNFOLDED or not launch.finished else None
    return tag("details", heading, tag("section", *_sections(launch), id=f"launch-{number}"), open=is_open)


def _sections(launch: Launch) -> Iterator[Markup]:
    yield from (tag("p", each, class_="remark") for each in tables.remarks(launch))
    yield tag("h3", "Pipes", tag("small", "all cores together"))
    yield _table(tables.pipes(launch), "pipes")
    for order in launch.orders:
        yield from _order(order)
    if launch.memories:
        yield tag("h3", "Local memory", tag("small", "the peak on any core"))
        yield _table(tables.memories(launch), "memories")
    if drawn := [each for each in launch.memories if each.buffers]:
        for memory in drawn:
            sizes = f"{memory.reserved:,} of {memory.size:,} bytes reserved"
            yield tag("h4", tables.title_of(memory, launch), tag("small", sizes))
            yield tag("div", layout_picture(memory), class_="scrolled")
        hint = "Each thin bar is a whole memory. The gauge under a queue or buffer is its touched share."
        yield tag("p", hint, class_="hint")
        yield _table(tables.buffers(launch), "buffers")
    yield tag("h3", "Balance across cores")
    yield _table(tables.balance(launch), "balance")
    yield tag("h3", "By source line", tag("small", "all cores together"))
    yield _table(tables.lines(launch), "lines")


def _order(order: Order) -> Iterator[Markup]:
    steps = plural(len(order.steps), "step")
    extent = f"cut after its first {steps}" if order.is_cut else f"all its {steps}"
    yield tag("h3", f"Order on {order.core}", tag("small", f"the busiest core of its side; {extent}"))
    if all(each.kind in ("block", "barrier") for each in order.steps):
        yield tag("p", "This core issues no work of its own.", class_="hint")
        return
    yield order_picture(order)
    yield tag(
        "p",
        tag("b", "The horizontal axis is order, not time"),
        ": a step is drawn as early as its pipe and its waits allow, and a box is as wide as its name. ",
        "● sets a flag (set_flag, enque, free_tensor), and its arrow leads to the ○ wait that it releases "
        "(wait_flag, deque, alloc_tensor); upward ones are dashed. Bars are barriers, and a dotted line "
        "starts a block. Waits that the compiler inserts are not drawn. Hover over a step for its line.",
        class_="hint",
    )


def _table(table: Table, name: str) -> Markup:
    def row(kind: str, cells: Sequence[Cell]) -> Markup:
        pairs = zip(cells, table.kinds, strict=True)
        moves = (cell.terms for cell in cells if isinstance(cell, Sum))
        is_quiet = name == "lines" and "S" in cells and not any(moves)
        shown = (tag(kind, *_content(cell), class_=_CLASSES[letter]) for cell, letter in pairs)
        return tag("tr", *shown, class_="quiet" if is_quiet else None)

    rows = tag("thead", row("th", table.headings)), tag("tbody", *(row("td", each) for each in table.rows))
    return tag("div", tag("table", *rows, class_=name), class_="scrolled")


def _content(cell: Cell) -> list[str]:
    if isinstance(cell, Share):
        return [cell.text, tag("span", tag("i", style=f"width:{cell.fraction:.1%}"), class_="gauge")]
    if isinstance(cell, Sum):
        return [tag("div", f"{number} ", tag("small", memory)) for number, memory in cell.terms] or ["-"]
    if isinstance(cell, Spread):
        most, step = max(cell.amounts.values()), min(12, 256 // len(cell.amounts))
        bars = []
        for number, (core, amount) in enumerate(cell.amounts.items()):
            tall = max(16 * amount / most, 1.0)
            place = {"x": number * step, "y": 16 - tall, "width": step - 1, "height": tall}
            bars.append(
                tag("rect", tag("title", f"{core}: {amount:,}"), class_=None if amount else "idle", **place)
            )
        return [tag("svg", *bars, class_="spread", width=step * len(bars), height=16)]
    return [cell]
