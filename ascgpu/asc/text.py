"""Text with run-time values in it, from an f-string or a C format. It is put together on the host."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..dtypes import DType, float64, int64
from ..errors import CompileError
from ..ir.arithmetic import as_expr, bitcast, cast
from ..ir.builder import let
from ..ir.expr import Expr
from .signatures import describe

_CONVERSION = re.compile(r"(%[-+ #0]*\d{0,3}(?:\.\d{0,3})?)(?:hh?|ll?|z)?(.?)", re.DOTALL)


@dataclass(frozen=True)
class Field:
    word: Expr
    """The value as 64 bits."""
    dtype: DType
    show: Callable[[Any], str]

    @classmethod
    def of(cls, value: Expr, show: Callable[[Any], str]) -> Field:
        word = bitcast(cast(value, float64), int64) if value.dtype.kind == "float" else cast(value, int64)
        field = cls(let(word), value.dtype, show)
        field.render(0)  # so that a bad format is an error at compile time
        return field

    def render(self, word: int) -> str:
        if self.dtype.kind == "float":
            return self.show(struct.unpack("d", struct.pack("q", word))[0])
        return self.show({"bool": bool(word), "uint": word % (1 << 64)}.get(self.dtype.kind, word))


@dataclass(frozen=True)
class Text:
    pieces: tuple[str | Field, ...]

    @property
    def words(self) -> list[Expr]:
        return [piece.word for piece in self.pieces if isinstance(piece, Field)]

    def render(self, *words: int) -> str:
        given = iter(words)
        return "".join(
            piece if isinstance(piece, str) else piece.render(next(given)) for piece in self.pieces
        )


class Formatted(str):
    """What an f-string gives if all its values are known."""


def from_format(template: str | Text, values: Sequence[Any]) -> Text:
    """C's `printf` conversions. Length modifiers are ignored, because each value has its own type."""
    if isinstance(template, Text):
        if values:
            raise CompileError("An f-string with run-time values takes no further arguments.")
        return template
    if isinstance(template, Formatted) and not values:
        return Text((template,))
    first, *rest = _CONVERSION.split(template)
    pieces: list[str | Field] = [first]
    wanted = sum(letter != "%" for letter in rest[1::3])
    if wanted != len(values):
        raise CompileError(f"The format takes {wanted} values, and is given {len(values)}.")
    given = iter(values)
    for flags, letter, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        pieces += ["%" if letter == "%" else _field(flags, letter, next(given)), following]
    return Text(tuple(pieces))


def _field(flags: str, letter: str, value: Any) -> str | Field:
    if letter == "s" and isinstance(value, str):
        return f"{flags}s" % value
    number = as_expr(value) if isinstance(value, Expr | int | float) else None
    if number is None or letter not in tuple("fFeEgG" if number.dtype.kind == "float" else "diuxXp"):
        raise CompileError(f"`{flags}{letter}` cannot show {describe(value)}.")
    conversion = "%#x" if letter == "p" else flags + letter
    if letter in "uxXp":
        return Field.of(number, lambda shown: conversion % (shown % (1 << max(number.dtype.bits, 32))))
    return Field.of(number, conversion.__mod__)
