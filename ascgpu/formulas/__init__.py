"""Arithmetic that instructions and operators share.

A formula is array-API Python. Given NumPy arrays it computes; given IR expressions it traces itself.
"""

from .basic import Complex, absolute, convert, maximum, minimum, namespace, scaled

__all__ = ["Complex", "absolute", "convert", "maximum", "minimum", "namespace", "scaled"]
