"""HFLOAT32: float32 with a shorter fraction, which a cube unit multiplies faster."""

from __future__ import annotations

from .basic import INFINITY_BITS, Array, namespace

FRACTION_BITS = {2201: 11, 3510: 10}
"""How many of float32's 23 each architecture keeps."""


def round_to_hfloat32(bits: Array, arch: int, tie_goes_out: Array | None = None) -> Array:
    """Round float32s, given and returned as int32 bits, to nearest.

    Ties go to even, unless `tie_goes_out` sends them away from zero (1) or toward it (0).
    """
    dropped = 23 - FRACTION_BITS[arch]
    unit = 1 << dropped
    tie = bits >> dropped & 1 if tie_goes_out is None else tie_goes_out
    return namespace(bits).where(
        (bits & 0x7FFFFFFF) > INFINITY_BITS, bits, (bits + (unit // 2 - 1) + tie) & -unit
    )
