"""`data_copy`, whose forms have a file for each kind."""

from ..define import forms
from . import copy_blocks, copy_fractals, copy_nddma, copy_slices, fixpipe

__all__ = ["data_copy"]

data_copy = forms(
    "data_copy",
    None,
    copy_blocks.by_count,
    copy_blocks.by_pieces,
    copy_blocks.enhanced,
    copy_slices.by_slices,
    copy_nddma.by_loops,
    copy_fractals.nd_to_nz,
    copy_fractals.nz_to_nd,
    fixpipe.as_data_copy,
)
