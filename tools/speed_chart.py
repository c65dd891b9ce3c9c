"""Draw docs/speed.svg from the first table of docs/performance.md: `python -m tools.speed_chart`."""

import re
from html import escape
from math import log2
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
CHART = DOCS / "speed.svg"
ROW = r"^\| (.+) \| `(\w+)` \| (([\d.]+).*) \| at (least|most) ([\d.]+) \|$"
WIDTH, TOP, LINE, TARGET_X, DOUBLING = 900, 44, 19, 560, 60
MET, MISSED, INK = "#2a7f62", "#c8502d", "#222"


def chart():
    rows = re.findall(ROW, (DOCS / "performance.md").read_text(encoding="utf-8"), re.MULTILINE)
    height, shapes = TOP + LINE * len(rows) + 10, []
    for power, label in {-1: "half", 0: "the target", 1: "2x", 2: "4x"}.items():
        x = TARGET_X + power * DOUBLING
        shapes += [
            f'<path d="M{x} {TOP - 16}V{height - 10}" stroke="{"#ddd" if power else INK}"/>',
            f'<text x="{x}" y="{TOP - 22}" text-anchor="middle" font-size="10">{label}</text>',
        ]
    for number, (work, backend, measured, value, bound, target) in enumerate(rows):
        y, ratio = TOP + LINE * number, float(value) / float(target)
        length = round(log2(ratio if bound == "least" else 1 / ratio) * DOUBLING)
        work, measured = (escape(each.replace("`", "")) for each in (work, measured))
        shapes += [
            f'<text x="10" y="{y}">{work} <tspan fill="#777">{backend}</tspan></text>',
            f'<rect x="{TARGET_X + min(length, 0)}" y="{y - 11}" width="{max(abs(length), 2)}" height="13"'
            f' fill="{MISSED if length < 0 else MET}"/>',
            f'<text x="{TARGET_X + max(length, 0) + 6}" y="{y}">{measured}</text>',
        ]
    heading = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif"'
        f' font-size="12" fill="{INK}">'
    )
    return "\n".join([heading, '<rect width="100%" height="100%" fill="#fff"/>', *shapes, "</svg>", ""])


if __name__ == "__main__":
    CHART.write_text(chart(), encoding="utf-8")
