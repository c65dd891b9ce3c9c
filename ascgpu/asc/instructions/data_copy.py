"""`data_copy`, whose forms have a file for each kind."""

from __future__ import annotations

from ..define import forms
from ..tensors import Tensor
from . import copy_blocks, copy_enhanced, copy_fractals, copy_nddma, copy_slices, fixpipe
from .copy_blocks import DataCopyParams
from .copy_enhanced import BlockMode, DataCopyEnhancedParams, DeqScale, pad_t

__all__ = ["BlockMode", "DataCopyEnhancedParams", "DeqScale", "data_copy", "pad_t"]


def _by_keyword(
    dst: Tensor, src: Tensor, *, params: DataCopyParams, enhanced_params: DataCopyEnhancedParams | None = None
) -> None:
    """A `DataCopyParams` may also be passed as `params`."""
    if enhanced_params is None:
        copy_blocks.by_pieces(dst, src, params)
    else:
        copy_enhanced.enhanced(dst, src, params, enhanced_params)


data_copy = forms(
    "data_copy",
    None,
    copy_blocks.by_count,
    copy_blocks.by_pieces,
    copy_enhanced.enhanced,
    copy_slices.by_slices,
    copy_nddma.by_loops,
    copy_fractals.nd_to_nz,
    copy_fractals.nz_to_nd,
    fixpipe.as_data_copy,
    _by_keyword,
)
