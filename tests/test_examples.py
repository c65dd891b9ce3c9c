import re
import runpy
import sys
from pathlib import Path

import pytest

from ascgpu.check.kinds import KINDS
from tests.support.kernels import load_module
from tools import speed_chart

pytestmark = pytest.mark.filterwarnings("error:device-leak")
ROOT = Path(__file__).parents[1]
EXAMPLES = sorted(path for path in (ROOT / "examples").rglob("*.py") if path.parent.name != "models")
PAGES = [
    path
    for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
    if "```python" in path.read_text()
]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example(backend, path, monkeypatch):
    monkeypatch.setattr(sys, "argv", [str(path)])
    with pytest.raises(SystemExit) as exit_:
        runpy.run_path(str(path), run_name="__main__")
    assert not exit_.value.code


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_the_code_of_a_page_runs(backend, path, tmp_path):
    source = "\n".join(re.findall(r"```python\n(.*?)```", path.read_text(), re.DOTALL))
    assert "assert " in source
    load_module(tmp_path, source)


def test_the_manual_has_a_row_for_each_kind():
    rows = re.findall(
        r"^\| `([a-z-]+)` \|", (ROOT / "docs" / "checks.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert set(KINDS) < set(rows)


def test_the_chart_is_current():
    assert speed_chart.CHART.read_text(encoding="utf-8") == speed_chart.chart(), (
        "run `python -m tools.speed_chart`"
    )
