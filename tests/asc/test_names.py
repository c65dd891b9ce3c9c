import re
from pathlib import Path

from tools import kernel_api

STATUSES = kernel_api.statuses()


def test_the_page_of_names_is_current():
    assert kernel_api.PAGE.read_text("utf-8") == kernel_api.page(), "run `python -m tools.kernel_api`"


def test_every_name_that_works_is_used_by_a_test():
    sources = (
        path.read_text("utf-8")
        for path in Path(__file__).parents[1].rglob("*.py")
        if "ops" not in path.parts[-3:]
    )
    words = set(re.findall(r"\w+", "\n".join(sources)))
    working = {
        name for names in STATUSES.values() for name, status in names.items() if status.word != "absent"
    }
    refused = {
        name for names in STATUSES.values() for name, status in names.items() if status.word == "refused"
    }
    assert working - refused - words == set()
