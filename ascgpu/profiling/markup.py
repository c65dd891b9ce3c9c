"""HTML and SVG elements. Text is escaped unless it was made here, so a user's text stays text."""

from __future__ import annotations

from html import escape

from ..errors import columns_of

LETTER = 6.7
"""Pixels that a letter of the pictures' font is wide."""


class Markup(str):
    pass


def tag(name: str, *children: str, **attributes: object) -> Markup:
    """In an attribute's name, a final underscore is dropped, and any other is a hyphen."""
    given = {key.rstrip("_").replace("_", "-"): each for key, each in attributes.items() if each is not None}
    texts = {key: f"{each:.6g}" if isinstance(each, float) else str(each) for key, each in given.items()}
    pairs = "".join(f' {key}="{escape(text)}"' for key, text in texts.items())
    inside = "".join(each if isinstance(each, Markup) else escape(each, quote=False) for each in children)
    return Markup(f"<{name}{pairs}>{inside}</{name}>")


def width_of(text: str) -> float:
    return LETTER * columns_of(text)


def fitted(text: str, room: float) -> str:
    """As much of it as fits in so many pixels, or nothing if that is too little to read."""
    if width_of(text) <= room:
        return text
    while text and width_of(text) + LETTER > room:
        text = text[:-1]
    return text + "…" if len(text) > 2 else ""
