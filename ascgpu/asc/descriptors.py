"""Parameter structures. Their fields have the widths that they have in Ascend C."""

from __future__ import annotations

import dataclasses
from typing import Any, Self

from ..dtypes import DType
from ..ir.merge import Stateful
from .define import fit, within
from .signatures import Integer, check_argument


def bits(dtype: DType, default: int = 0, low: int | None = None, high: int | None = None) -> Any:
    """A field of this C type, which the instruction accepts from `low` to `high`."""
    return dataclasses.field(default=default, metadata={"dtype": dtype, "low": low, "high": high})


class Descriptor(Stateful):
    def assignable(self, name: str) -> bool:
        return name in self.fields

    def read(self) -> Self:
        """A copy whose integer fields are checked, cut to their widths and made int64."""
        cut = self.blank()
        for field in dataclasses.fields(self):  # type: ignore[arg-type]
            value = getattr(self, field.name)
            if field.metadata:
                dtype, low, high = field.metadata.values()
                value = fit(field.name, check_argument(field.name, value, Integer), dtype)
                if (low, high) != (None, None):
                    within(field.name, value, low or 0, dtype.limits[1] if high is None else high)
            setattr(cut, field.name, value)
        return cut
