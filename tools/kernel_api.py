"""Write docs/kernel-api.md from the code: `python -m tools.kernel_api`."""

import pkgutil
from collections import Counter, defaultdict
from pathlib import Path

from ascgpu.asc.status import Status, status_of

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "kernel-api.md"
LAUNCHER = "asc.lib.runtime"
MEANINGS = {
    "works": "Does what its documentation says; [Fidelity](fidelity.md) has the choices made",
    "accepted": "Is checked, and means nothing to a functional simulator",
    "partly": "Works, but refuses the forms that are named",
    "refused": "Raises `CompileError`, which names it",
    "absent": "Is a part of PyAsc's own machinery, and is not there",
}


def statuses():
    """For each module or class of PyAsc's, the status of each of its names."""
    _, *groups = (ROOT / "tools" / "pyasc_names.txt").read_text(encoding="utf-8").split("\n\n")
    found = {}
    for path, names in (group.split(":") for group in groups):
        owner = pkgutil.resolve_name(f"ascgpu.{path}")
        found[path] = {
            name: status_of(getattr(owner, name)) if hasattr(owner, name) else Status("absent", "")
            for name in names.split()
        }
    return found


def page():
    found = statuses()
    counts = Counter(
        (status.word, path == LAUNCHER) for path, names in found.items() for status in names.values()
    )
    lines = [
        "# PyAsc's names",
        "",
        "Written from the code by `python -m tools.kernel_api`. [Instructions](instructions.md) says what",
        "the names do, and has ours that PyAsc lacks.",
        "",
        f"| Status | Names | In `{LAUNCHER}` | Means |",
        "|---|---|---|---|",
        *(
            f"| {word} | {counts[word, False]} | {counts[word, True]} | {meaning} |"
            for word, meaning in MEANINGS.items()
            if counts[word, False] + counts[word, True]
        ),
        "",
        f"`{LAUNCHER}` is counted apart. It has no pages, and most of it serves PyAsc's own launcher.",
    ]
    for path, names in found.items():
        rows = defaultdict(list)
        for name, status in names.items():
            rows[status].append(f"`{name}`")
        lines += ["", f"## `{path}`", "", "| Status | Names |", "|---|---|"]
        for status in sorted(rows, key=lambda each: (list(MEANINGS).index(each.word), each)):
            lines.append(f"| {': '.join(filter(None, status))} | {', '.join(rows[status])} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
