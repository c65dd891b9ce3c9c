"""Tilings: how a product is cut among cores, and on a core into base blocks."""

from __future__ import annotations

from typing import Any, NamedTuple

from ... import config
from ...chips import BLOCK, BY_NAME, Chip
from ...dtypes import int32
from ...errors import CompileError
from ...ir.builder import is_tracing
from ..core import this_core
from ..define import checked
from ..instructions.types import per_block
from ..signatures import Constant
from ..struct import Field, Struct
from .matmul_config import MatmulConfig
from .matmul_types import MatmulType, Types

__all__ = ["MatmulApiStaticTiling", "TCubeTiling", "get_matmul_api_tiling"]


def layout_fields(matrix: str) -> list[str]:
    """The names of the fields that hold the five axes of a batch of `a`, `b` or `c`."""
    return [
        f"{matrix}_layout_info_{axis}" for axis in (("b", "s1", "n", "g", "s2") if matrix == "c" else "bsngd")
    ]


_LEADING = [
    *("used_core_num", "m", "n", "k_a", "k_b"),
    *(f"{kind}_{axis}" for kind in ("single_core", "base") for axis in "mnk"),
    *("depth_a1", "depth_b1", "step_m", "step_n", "is_bias", "trans_length", "iterate_order"),
    *("share_mode", "share_l1_size", "share_l0c_size", "share_ub_size"),
]
_TRAILING = [
    *("step_k_a", "step_k_b", "depth_a_l1_cache_ub", "depth_b_l1_cache_ub", "db_l0a", "db_l0b", "db_l0c"),
    *(name for matrix in "abc" for name in layout_fields(matrix)),
    "batch_num",
]
UNSET = -1


class _Tiling(Struct):
    """Its subclasses' fields are all int32, and are listed in their `struct_fields`."""

    def __init_subclass__(cls, names: list[str], default: int) -> None:
        for name in names:
            setattr(cls, name, Field(int32, default))
        super().__init_subclass__()


class TCubeTiling(
    _Tiling,
    names=[*_LEADING, "batch_m", "batch_n", "single_batch_m", "single_batch_n", *_TRAILING],
    default=0,
):
    """What `asc.lib.host` works out. Shapes count elements.

    `m`, `n`, `k_a` and `k_b` are those of the whole matrices, `single_core_...` one core's share, and
    `base_...` what one step of `iterate` covers. `iterate_order` is 0 to go down C first, and 1 to go across.
    """


class MatmulApiStaticTiling(_Tiling, names=[*_LEADING, *_TRAILING, "mx_type_para"], default=UNSET):
    """A tiling that is known at compile time, and stands for a `Matmul`'s config. What is not known is -1."""

    def __init__(self, cfg: MatmulConfig | None = None, **fields: Any) -> None:
        super().__init__(**fields)
        self.cfg: MatmulConfig
        vars(self)["cfg"] = cfg or MatmulConfig()


class Shape(NamedTuple):
    m: int
    n: int
    k: int


def buffering(
    types: Types, base: Shape, depth: int, chip: Chip, l1_size: int, l0c_size: int
) -> dict[str, int]:
    """The fields that say how many base blocks each buffer holds; none if not even one fits."""
    a_bytes, b_bytes = (side * base.k * BLOCK // per_block(types.a.dtype) for side in base[:2])
    l0_sizes = {
        "db_l0a": chip.memories["L0A"] // a_bytes,
        "db_l0b": chip.memories["L0B"] // b_bytes,
        "db_l0c": l0c_size // (base.m * base.n * types.total.size),
    }
    pairs = l1_size // (a_bytes + b_bytes)
    if min(pairs, *l0_sizes.values()) < 1:
        return {}
    needed = -(-depth // base.k)
    step, copies = (needed, 1) if needed <= pairs else (max(pairs // 2, 1), min(pairs, 2))
    in_l1 = {"step_k_a": step, "step_k_b": step, "depth_a1": step * copies, "depth_b1": step * copies}
    return in_l1 | {"step_m": 1, "step_n": 1} | {name: min(room, 2) for name, room in l0_sizes.items()}


@checked
def get_matmul_api_tiling(
    mm_cfg: MatmulConfig,
    l1_size: Constant,
    a_type: MatmulType,
    b_type: MatmulType,
    c_type: MatmulType,
    bias_type: MatmulType | None = None,
) -> MatmulApiStaticTiling:
    """From a config that gives the base block. If it gives the single-core shape too, no other is needed."""
    chip = this_core().chip if is_tracing() else BY_NAME[config.requested().chip]
    types = Types(a_type, b_type, c_type, bias_type or c_type)
    base = Shape(mm_cfg.basic_m, mm_cfg.basic_n, mm_cfg.basic_k)
    single = Shape(mm_cfg.single_core_m, mm_cfg.single_core_n, mm_cfg.single_core_k)
    if min(base) <= 0:
        raise CompileError("get_matmul_api_tiling: the config must give `basic_m`, `basic_n` and `basic_k`.")
    room = l1_size - mm_cfg.enable_set_bias * base.n * types.bias.dtype.size
    fields = buffering(types, base, single.k or int32.limits[1], chip, room, chip.memories["L0C"])
    if not fields:
        raise CompileError(f"get_matmul_api_tiling: a base block of {tuple(base)} does not fit L1 and L0.")
    for axis, block, share in zip("mnk", base, single, strict=True):
        fields |= {f"base_{axis}": block, f"single_core_{axis}": share or UNSET}
    return MatmulApiStaticTiling(mm_cfg, is_bias=mm_cfg.enable_set_bias, **fields)
