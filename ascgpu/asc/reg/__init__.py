"""The register-level vector API of dav-3510, for use inside functions marked `@asc.reg.vf`."""

from .addressing import AddrReg, DataCopyMode, PostLiteral, create_addr_reg
from .arithmetic import (
    abs,
    abs_sub,
    add,
    add_c,
    adds,
    axpy,
    leaky_relu,
    max,
    maxs,
    min,
    mins,
    mul,
    mul_add_dst,
    mul_dst_add,
    mull,
    muls,
    neg,
    prelu,
    relu,
    sub,
    sub_c,
)
from .casts import CastTrait, RegLayout, SatMode, cast, exp_sub, muls_cast, truncate
from .elementary import (
    DivAlgo,
    DivSpecificMode,
    ExpAlgo,
    ExpSpecificMode,
    LnAlgo,
    LnSpecificMode,
    Log2Algo,
    Log2SpecificMode,
    Log10Algo,
    Log10SpecificMode,
    LogAlgo,
    LogSpecificMode,
    SqrtAlgo,
    SqrtSpecificMode,
    div,
    exp,
    ln,
    log,
    log2,
    log10,
    sqrt,
)
from .function import MemType, local_mem_bar, vf
from .indexed import gather, gather_b, scatter
from .loads import LoadDist, load_align
from .logic import (
    and_,
    bitwise_and,
    bitwise_not,
    bitwise_or,
    bitwise_xor,
    compare,
    compares,
    not_,
    or_,
    select,
    shift_left,
    shift_lefts,
    shift_right,
    shift_rights,
    xor,
)
from .mask_moves import MaskDist, mask_gen_with_reg_tensor, move_mask
from .masks import MaskPattern, MaskReg, create_mask, update_mask
from .moves import IndexOrder, arange, de_interleave, duplicate, interleave, move, pack, un_pack, unpack
from .reductions import (
    HistogramsBinType,
    HistogramsType,
    PairReduce,
    ReduceType,
    histograms,
    pair_reduce_elem,
    reduce,
    reduce_data_block,
)
from .registers import HighLowPart, MaskMergeMode, RegTensor, RegTrait
from .special import SpecialPurposeReg, clear_spr, get_ctrl_spr, get_spr, reset_ctrl_spr, set_ctrl_spr
from .squeezing import GatherMaskMode, squeeze, unsqueeze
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
