"""The descriptions of outputs, from those of inputs whose dims may only have ranges."""

from __future__ import annotations

from collections.abc import Sequence

from ...drivers.libraries import Layout
from ...errors import AclError
from ...runtime.selection import current_backend
from ..constants import DTYPES
from .built_in import infer, value_inputs
from .descriptions import ANY_RANK, UNKNOWN, Range, Spec
from .execution import Operand
from .models import Signature

_CODES = {dtype: code for code, dtype in DTYPES.items()}
_FURTHER = 64
"""Where a range has no end, shapes are tried this far along it, and twice as far."""


def _at(spec: Spec, reach: int) -> Spec:
    """The least shape at reach 0, and otherwise the most."""

    def extent(least: int, most: int) -> int:
        return least if not reach else most if most >= 0 else least + reach * _FURTHER

    return spec._replace(
        shape=tuple(extent(*spec.range_of(axis)) for axis in range(len(spec.shape))), ranges=()
    )


def inferred(call: Signature, inputs: Sequence[Operand]) -> list[Spec]:
    """An output's dims grow with those of the inputs, so the ends of their ranges give the ends of its."""
    values = [inputs[at] for at in value_inputs(call)]
    unknown = [spec._replace(shape=ANY_RANK, ranges=()) for spec in call.outputs]
    if any(spec.shape == ANY_RANK for spec in call.inputs) or any(
        each.data is None and each.spec.const is None and each.spec.nbytes for each in values
    ):
        return unknown
    contents = tuple([each.check_size().content() for each in values])
    outputs = tuple(unknown) if not all(spec.shape for spec in call.outputs) else call.outputs
    found, failure = [], None
    for reach in range(3):
        try:
            probe = call._replace(inputs=tuple([_at(spec, reach) for spec in call.inputs]), outputs=outputs)
            found.append(infer(probe, contents, current_backend()))
        except AclError as error:
            failure = error
    if failure:  # if only some ends fail, then the dims depend on one another in a way that ranges cannot say
        if not found:
            raise failure
        return unknown
    return [
        _spanning(spec, *layouts) if layouts[0] else spec
        for spec, *layouts in zip(call.outputs, *found, strict=True)
    ]


def _spanning(spec: Spec, *layouts: Layout) -> Spec:
    ranges: list[Range] = [
        (min(least, most), max(least, most) if most == further else -1)
        for least, most, further in zip(*(each.shape for each in layouts), strict=True)
    ]
    shape = tuple(least if least == most else UNKNOWN for least, most in ranges)
    data_type = _CODES[layouts[0].dtype] if spec.is_absent else spec.data_type
    return spec._replace(data_type=data_type, shape=shape, ranges=tuple(ranges) if UNKNOWN in shape else ())
