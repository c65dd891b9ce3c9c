"""The register-level vector API of dav-3510, for use inside functions marked `@asc.reg.vf`."""

from .addressing import AddrReg, DataCopyMode, PostLiteral, create_addr_reg
from .arithmetic import ReduceType, add, adds, duplicate, move, reduce_data_block, select
from .function import MemType, local_mem_bar, vf
from .indexed import gather, gather_b, scatter
from .loads import LoadDist, load_align
from .mask_moves import MaskDist, mask_gen_with_reg_tensor, move_mask
from .masks import MaskPattern, MaskReg, create_mask, update_mask
from .registers import MaskMergeMode, RegTensor, RegTrait
from .stores import StoreDist, store_align
from .unaligned import (
    UnalignRegForLoad,
    UnalignRegForStore,
    load,
    load_unalign,
    load_unalign_pre,
    store,
    store_unalign,
    store_unalign_post,
)
