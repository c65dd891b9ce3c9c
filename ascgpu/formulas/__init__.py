"""Arithmetic that instructions and operators share.

A formula is array-API Python. Given NumPy arrays it computes; given IR expressions it traces itself.
"""

from .basic import absolute, convert, maximum, minimum, namespace

__all__ = ["absolute", "convert", "maximum", "minimum", "namespace"]
