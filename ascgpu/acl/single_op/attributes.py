"""An operator's attributes. Their kinds have the names that `--singleop` JSON gives them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ...dtypes import float32
from ..arguments import Handle, each_of, held, integer, live, member, text
from ..constants import aclDataType

__all__ = [
    "aclopCreateAttr",
    "aclopDestroyAttr",
    "aclopSetAttrBool",
    "aclopSetAttrDataType",
    "aclopSetAttrFloat",
    "aclopSetAttrInt",
    "aclopSetAttrListBool",
    "aclopSetAttrListDataType",
    "aclopSetAttrListFloat",
    "aclopSetAttrListInt",
    "aclopSetAttrListListInt",
    "aclopSetAttrListString",
    "aclopSetAttrString",
]

_Convert = Callable[[str, Any], Any]
_SINGLE: dict[str, _Convert] = {
    "bool": lambda name, value: bool(held(name, value, float32)),
    "int": partial(integer, low=-(1 << 63)),
    "float": partial(held, dtype=float32),
    "string": text,
    "data_type": lambda name, value: int(member(name, value, aclDataType)),
}
KINDS: dict[str, _Convert] = _SINGLE | {
    f"list_{kind}": partial(each_of, convert=convert) for kind, convert in _SINGLE.items()
}
KINDS["list_list_int"] = partial(each_of, convert=KINDS["list_int"])


@dataclass(eq=False)
class aclopAttr(Handle):
    values: dict[str, Any] = field(default_factory=dict)
    """By name, with lists as tuples. A selector reads them here."""


def aclopCreateAttr() -> aclopAttr:
    return aclopAttr()


def aclopDestroyAttr(attr: aclopAttr) -> None:
    live("attr", attr, aclopAttr).destroyed = True


def _setter(kind: str) -> Callable[[aclopAttr, str, Any], None]:
    def set_attribute(attr: aclopAttr, attrName: str, attrValue: Any) -> None:
        live("attr", attr, aclopAttr).values[text("attrName", attrName)] = KINDS[kind]("attrValue", attrValue)

    set_attribute.__name__ = set_attribute.__qualname__ = f"aclopSetAttr{kind.title().replace('_', '')}"
    return set_attribute


aclopSetAttrBool, aclopSetAttrListBool = _setter("bool"), _setter("list_bool")
aclopSetAttrInt, aclopSetAttrListInt = _setter("int"), _setter("list_int")
aclopSetAttrFloat, aclopSetAttrListFloat = _setter("float"), _setter("list_float")
aclopSetAttrString, aclopSetAttrListString = _setter("string"), _setter("list_string")
aclopSetAttrDataType, aclopSetAttrListDataType = _setter("data_type"), _setter("list_data_type")
aclopSetAttrListListInt = _setter("list_list_int")
