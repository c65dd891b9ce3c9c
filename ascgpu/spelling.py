"""Guessing which name was meant."""

from __future__ import annotations

from collections.abc import Iterable


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to append, or nothing. Known names may be dotted, and the earlier wins a tie."""
    from difflib import get_close_matches  # late, because only a mistake needs it

    by_letters = {_letters(each): each for each in reversed(list(known)) if _is_public(each)}
    close = get_close_matches(_letters(name), by_letters, 1, 0.75)
    return f" Did you mean `{by_letters[close[0]]}`?" if close else ""


def _letters(name: str) -> str:
    """Without case or underscores, so that Ascend C's `DataCopy` finds `data_copy`."""
    return name.rpartition(".")[2].replace("_", "").lower()


def _is_public(name: str) -> bool:
    return not name.rpartition(".")[2].startswith("_")
