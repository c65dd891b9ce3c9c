"""The descriptions of outputs, from those of inputs whose dims may only have ranges."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from ...drivers.libraries import Layout
from ...errors import AclError
from ...ops.table import Output
from ...runtime.selection import current_backend
from ...status import Status
from ..constants import DTYPE_CODES, DTYPES
from .built_in import infer, op_type_of, value_inputs
from .descriptions import ANY_RANK, UNKNOWN, Range, Spec
from .execution import Operand
from .models import Signature

_FURTHER = 256
"""Where a range has no end, shapes are tried this far past the highest end there is, and twice as far."""


def _at(spec: Spec, extent: int) -> Spec:
    """With each dim as near to one extent as its range allows."""
    ranges = map(spec.range_of, range(len(spec.shape)))
    shape = tuple(max(least, extent if most < 0 else min(extent, most)) for least, most in ranges)
    return spec._replace(shape=shape, ranges=())


def inferred(call: Signature, inputs: Sequence[Operand]) -> list[Spec]:
    """An output's dims grow with those of the inputs, so the ends of their ranges give the ends of its."""
    values = [inputs[at] for at in value_inputs(call)]
    unknown = [spec._replace(shape=ANY_RANK, ranges=()) for spec in call.outputs]
    if any(spec.shape == ANY_RANK for spec in call.inputs) or not all(map(_is_known, values)):
        return unknown
    contents = tuple([each.check_size().content() for each in values])
    outputs = call.outputs if all(spec.shape for spec in call.outputs) else tuple(unknown)
    ends = [
        end for spec in call.inputs for at, n in enumerate(spec.shape) if n < 0 for end in spec.range_of(at)
    ]

    def probe(extent: int) -> list[Layout | None] | None:
        try:
            trial = call._replace(inputs=tuple([_at(spec, extent) for spec in call.inputs]), outputs=outputs)
            return infer(trial, contents, current_backend())
        except AclError as error:
            if not ends or error.code != Status.ACL_ERROR_INVALID_PARAM:
                raise
            return None  # the fault may be in this shape alone, which the caller never named

    top = max(ends, default=0) + _FURTHER * (-1 in ends)
    least, most, further = probe(0), probe(top), probe(top + _FURTHER)
    exact = least is not None
    if most and not least and (lowest := bisect_left(range(top), True, key=lambda n: bool(probe(n)))) < top:
        least = probe(lowest)
    if not (least and most and further):
        return unknown
    declared = op_type_of(call.op_type).operator.outputs
    return [
        _spanning(spec, declared[min(at, len(declared) - 1)], exact, *filter(None, layouts))
        if layouts[0]
        else spec
        for at, (spec, *layouts) in enumerate(zip(call.outputs, least, most, further, strict=True))
    ]


def _is_known(value: Operand) -> bool:
    spec = value.spec
    return spec.is_static and (value.data is not None or spec.const is not None or not spec.nbytes)


def _spanning(spec: Spec, output: Output, exact: bool, *layouts: Layout) -> Spec:
    """Unless the least shape is `exact`, a smaller one may be valid too."""
    if DTYPES.get(spec.data_type) not in output.also:
        spec = spec._replace(data_type=DTYPE_CODES[layouts[0].dtype])
    if len({len(each.shape) for each in layouts}) > 1:
        return spec._replace(shape=ANY_RANK, ranges=())
    ranges: list[Range] = [
        (min(least, most) * (exact or least == most), max(least, most) if most == further else -1)
        for least, most, further in zip(*(each.shape for each in layouts), strict=True)
    ]
    shape = tuple(least if least == most else UNKNOWN for least, most in ranges)
    return spec._replace(shape=shape, ranges=tuple(ranges) if UNKNOWN in shape else ())
