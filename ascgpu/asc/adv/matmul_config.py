"""A `Matmul`'s compile-time options. Most only choose how a chip schedules the work."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...errors import type_name
from ..matmul_enums import BatchMode, BatchOutMode, IterateMode, IterateOrder, MatmulConfigMode, ScheduleType
from ..signatures import Constant, check_argument

__all__ = [
    "MatmulBatchParams",
    "MatmulConfig",
    "MatmulFuncParams",
    "MatmulQuantParams",
    "MatmulShapeParams",
    "get_basic_config",
    "get_ib_share_norm_config",
    "get_mdl_config",
    "get_mm_config",
    "get_normal_config",
    "get_special_basic_config",
    "get_special_mdl_config",
]


@dataclass
class MatmulConfig:
    """An `enable_...` option that is False takes its call away."""

    do_norm: bool = True
    do_basic_block: bool = False
    do_multi_data_load: bool = False
    basic_m: int = 0
    basic_n: int = 0
    basic_k: int = 0
    intrinsics_check: bool = False
    is_n_batch: bool = False
    en_vec_nd2nz: bool = False
    do_special_basic_block: bool = False
    do_mte2_preload: int = 0
    single_core_m: int = 0
    single_core_n: int = 0
    single_core_k: int = 0
    step_m: int = 0
    step_n: int = 0
    base_mn: int = 0
    single_core_mn: int = 0
    en_unit_flag: bool = True
    is_per_tensor: bool = False
    has_anti_quant_offset: bool = False
    do_ib_share_norm: bool = False
    do_special_mdl: bool = False
    enable_init: bool = True
    batch_mode: BatchMode = BatchMode.BATCH_LESS_THAN_L1
    enable_end: bool = True
    enable_get_tensor_c: bool = True
    enable_set_org_shape: bool = True
    enable_set_bias: bool = True
    enable_set_tail: bool = True
    enable_quant_vector: bool = True
    enable_set_define_data: bool = True
    iterate_mode: IterateMode = IterateMode.ITERATE_MODE_DEFAULT
    enable_reuse: bool = True
    enable_ub_reuse: bool = False
    enable_l1_cache_ub: bool = False
    intra_block_part_sum: bool = False
    iterate_order: IterateOrder = IterateOrder.UNDEF
    schedule_type: ScheduleType = ScheduleType.INNER_PRODUCT
    enable_double_cache: int = 0
    is_bias_batch: bool = True
    enable_static_pad_zeros: bool = False
    is_partial_output: bool = False
    enable_mix_dual_master: bool = False
    is_a2b2_shared: bool = False
    is_enable_channel_split: bool = False
    enable_kdim_reorder_load: bool = False
    is_co1_shared: bool = False
    shared_co1_buffer_size: int = 64 * 1024
    batch_out_mode: BatchOutMode = BatchOutMode.SINGLE_BATCH

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not isinstance(value, int):
                setattr(self, name, check_argument(name, value, Constant))


@dataclass
class MatmulShapeParams:
    single_core_m: int = 0
    single_core_n: int = 0
    single_core_k: int = 0
    basic_m: int = 0
    basic_n: int = 0
    basic_k: int = 0


@dataclass
class MatmulQuantParams:
    is_per_tensor: bool = False
    has_anti_quant_offset: bool = False


@dataclass
class MatmulBatchParams:
    """`is_b_batch` is what `MatmulConfig` calls `is_n_batch`."""

    is_b_batch: bool = False
    batch_mode: BatchMode = BatchMode.BATCH_LESS_THAN_L1
    is_bias_batch: bool = False


@dataclass
class MatmulFuncParams:
    intrinsics_limit: bool = False
    en_vec_nd2_nz: bool = False
    enable_double_cache: bool = False
    enable_l1_cache: bool = False
    do_mte2_pre_load: int = 0
    iterate_order: IterateOrder = IterateOrder.ORDER_M
    schedule_type: ScheduleType = ScheduleType.INNER_PRODUCT
    enable_reuse: bool = True
    enable_ub_reuse: bool = False
    is_partial_output: bool = False
    is_a2_b2_shared: bool = False
    is_enable_channel_split: bool = False
    enable_kdim_reorder_load: bool = False


_OPTION_FOR = {
    "batch_loop": "is_n_batch",
    "bmm_mode": "batch_mode",
    "do_mte2_pre_load": "do_mte2_preload",
    "en_vec_nd2_nz": "en_vec_nd2nz",
    "enable_l1_cache": "enable_l1_cache_ub",
    "intrinsics_limit": "intrinsics_check",
    "is_a2_b2_shared": "is_a2b2_shared",
    "is_b_batch": "is_n_batch",
    "is_double_cache": "enable_double_cache",
    "is_msg_reuse": "enable_reuse",
    "is_vec_nd2_nz": "en_vec_nd2nz",
}
"""The parameters that have another name in `MatmulConfig`."""
_TEMPLATES = {
    MatmulConfigMode.CONFIG_NORM: "do_norm",
    MatmulConfigMode.CONFIG_MDL: "do_multi_data_load",
    MatmulConfigMode.CONFIG_SPECIALMDL: "do_special_mdl",
    MatmulConfigMode.CONFIG_IBSHARE: "do_ib_share_norm",
}


def _config(template: str, parameters: dict[str, Any]) -> MatmulConfig:
    options: dict[str, Any] = {"do_norm": False, "en_unit_flag": template in ("do_norm", "do_ib_share_norm")}
    options |= {_OPTION_FOR.get(name, name): value for name, value in parameters.items() if value is not None}
    options[template] = True
    return MatmulConfig(**options)


def get_normal_config(
    intrinsics_limit: bool | None = False,
    batch_loop: bool | None = False,
    is_vec_nd2_nz: bool | None = False,
    bmm_mode: BatchMode | None = BatchMode.BATCH_LESS_THAN_L1,
    is_msg_reuse: bool | None = True,
    iterate_order: IterateOrder | None = IterateOrder.ORDER_M,
    schedule_type: ScheduleType | None = ScheduleType.INNER_PRODUCT,
    en_unit_flag: bool | None = True,
) -> MatmulConfig:
    """The default template, which brings one base block at a time into L1."""
    return _config("do_norm", locals())


def get_mdl_config(
    intrinsics_limit: bool | None = False,
    batch_loop: bool | None = False,
    do_mte2_preload: int | None = 0,
    is_vec_nd2_nz: bool | None = False,
    is_per_tensor: bool | None = False,
    has_anti_quant_offset: bool | None = False,
    en_unit_flag: bool | None = False,
    is_msg_reuse: bool | None = True,
    enable_ub_reuse: bool | None = True,
    enable_l1_cache_ub: bool | None = False,
    enable_mix_dual_master: bool | None = False,
    enable_kdim_reorder_load: bool | None = False,
) -> MatmulConfig:
    """The template that brings several base blocks into L1 with one copy."""
    return _config("do_multi_data_load", locals())


def get_special_mdl_config(
    intrinsics_limit: bool | None = False,
    batch_loop: bool | None = False,
    do_mte2_pre_load: int | None = 0,
    is_vec_nd2_nz: bool | None = False,
    is_per_tensor: bool | None = False,
    has_anti_quant_offset: bool | None = False,
) -> MatmulConfig:
    """As `get_mdl_config`, for a tiling whose `step_n` is 2."""
    return _config("do_special_mdl", locals())


def get_ib_share_norm_config(
    intrinsics_limit: bool | None = False,
    batch_loop: bool | None = False,
    is_vec_nd2_nz: bool | None = False,
    bmm_mode: BatchMode | None = BatchMode.BATCH_LESS_THAN_L1,
    is_double_cache: bool | None = False,
    en_unit_flag: bool | None = True,
) -> MatmulConfig:
    """The template in which a block's vector cores share an operand in L1."""
    return _config("do_ib_share_norm", locals())


def get_basic_config(
    basic_m: int,
    basic_n: int,
    basic_k: int,
    intrinsics_limit: bool | None = False,
    batch_loop: bool | None = False,
    bmm_mode: BatchMode | None = BatchMode.BATCH_LESS_THAN_L1,
) -> MatmulConfig:
    """The template whose base block is fixed at compile time."""
    return _config("do_basic_block", locals())


def get_special_basic_config(
    basic_m: int,
    basic_n: int,
    basic_k: int,
    single_core_m: int,
    single_core_n: int,
    single_core_k: int,
    step_m: int,
    step_n: int,
    intrinsics_limit: bool | None = False,
    batch_loop: bool | None = False,
    bmm_mode: BatchMode | None = BatchMode.BATCH_LESS_THAN_L1,
) -> MatmulConfig:
    """The template whose base block and single-core shape are both fixed at compile time."""
    return _config(
        "do_special_basic_block",
        locals() | {"base_mn": basic_m * basic_n, "single_core_mn": single_core_m * single_core_n},
    )


def get_mm_config(*args: Any, **kwargs: Any) -> MatmulConfig:
    """From a `MatmulConfigMode` and any of the `Matmul...Params`, in any order."""
    template = "do_norm"
    parameters: dict[str, Any] = {}
    for part in (*args, *kwargs.values()):
        if isinstance(part, MatmulConfigMode):
            template = _TEMPLATES[part]
        elif isinstance(part, MatmulShapeParams | MatmulQuantParams | MatmulBatchParams | MatmulFuncParams):
            parameters |= vars(part)
        else:
            raise TypeError(f"get_mm_config takes a MatmulConfigMode and parameters, not {type_name(part)}")
    return _config(template, parameters)
