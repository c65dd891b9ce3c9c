"""The register-level vector API of dav-3510, for use inside functions marked `@asc.reg.vf`."""

from .arithmetic import add
from .function import vf
from .indexed import gather, scatter
from .loads import load_align
from .masks import MaskPattern, MaskReg, create_mask, update_mask
from .registers import MaskMergeMode, RegTensor
from .stores import store_align

__all__ = [
    "MaskMergeMode",
    "MaskPattern",
    "MaskReg",
    "RegTensor",
    "add",
    "create_mask",
    "gather",
    "load_align",
    "scatter",
    "store_align",
    "update_mask",
    "vf",
]
