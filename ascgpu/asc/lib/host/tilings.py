"""The tiling classes. Their calls give 0, or -1 for a failure, whose reason is logged as a warning."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from math import prod
from operator import index

from ....dtypes import float16, float32, int8, int32
from ....errors import type_name
from ...adv.matmul_tiling import UNSET, Shape, TCubeTiling, layout_fields
from ...adv.matmul_types import MatmulType, Types
from ...enums import TPosition
from ...matmul_enums import CubeFormat, ScheduleType
from .enums import CUBE_TYPES, DataType, DequantType, MatrixMadType, MatrixTraverse
from .planner import FREE, Impossible, Plan, Planner, Request
from .platform import PlatformAscendC

OK, FAILED = 0, -1
_log = logging.getLogger(__name__)


def _failure(reason: object) -> int:
    _log.warning("MatmulApi Tiling: %s", reason)
    return FAILED


def _shape(*sizes: int) -> Shape:
    return Shape(*map(index, sizes))


@dataclass
class MatmulConfigParams:
    mm_config_type: int = 1
    enable_l1_cache_ub: bool = False
    schedule_type: ScheduleType = ScheduleType.INNER_PRODUCT
    traverse: MatrixTraverse = MatrixTraverse.NOSET
    en_vec_nd2nz: bool = False


class MatmulApiTilingBase:
    """Until told otherwise, it multiplies float16 matrices in GM into a float32 one. Sizes count elements."""

    def __init__(self, arg0: PlatformAscendC | None = None) -> None:
        self._platform, self._request = arg0 or PlatformAscendC(), Request()
        half, full = (MatmulType(TPosition.GM, CubeFormat.ND, dtype) for dtype in (float16, float32))
        self._types = {"a": half, "b": half, "c": full}
        self._unknown_types: dict[str, DataType] = {}
        self._shape, self._original, self._b_k = FREE, FREE, UNSET
        self._traverse, self._is_sparse, self._mad_type = MatrixTraverse.NOSET, False, MatrixMadType.NORMAL
        self._batch_fields: dict[str, int] = {}
        self._single_buffered: list[str] = []
        self._plan: Plan | None = None

    def _set_type(self, name: str, pos: TPosition, form: CubeFormat, dtype: DataType, flipped: bool) -> int:
        self._unknown_types.pop(name, None)
        if DataType(dtype) not in CUBE_TYPES:
            self._unknown_types[name] = DataType(dtype)
            return _failure(f"no matrix can be {DataType(dtype).name}")
        self._types[name] = MatmulType(TPosition(pos), CubeFormat(form), CUBE_TYPES[dtype], bool(flipped))
        return OK

    def set_a_type(
        self, pos: TPosition, type: CubeFormat, data_type: DataType, is_trans: bool = False
    ) -> int:
        return self._set_type("a", pos, type, data_type, is_trans)

    def set_b_type(
        self, pos: TPosition, type: CubeFormat, data_type: DataType, is_trans: bool = False
    ) -> int:
        return self._set_type("b", pos, type, data_type, is_trans)

    def set_c_type(self, pos: TPosition, type: CubeFormat, data_type: DataType) -> int:
        return self._set_type("c", pos, type, data_type, False)

    def set_bias_type(self, pos: TPosition, type: CubeFormat, data_type: DataType) -> int:
        return self._set_type("bias", pos, type, data_type, False)

    def set_shape(self, m: int, n: int, k: int) -> int:
        """The part of the matrices that is multiplied. -1 stands for all of an axis."""
        self._shape = _shape(m, n, k)
        return OK

    def set_org_shape(
        self,
        org_m_in: int,
        org_n_in: int,
        org_ka_in: int | None = None,
        org_kb_in: int | None = None,
        *,
        org_k_in: int | None = None,
    ) -> int:
        """The whole matrices, whose shapes give the strides."""
        a_k = org_k_in if org_ka_in is None else org_ka_in
        if a_k is None:
            raise TypeError("set_org_shape needs M, N and K")
        self._original, self._b_k = (
            _shape(org_m_in, org_n_in, a_k),
            index(a_k if org_kb_in is None else org_kb_in),
        )
        return OK

    def enable_bias(self, is_bias_in: bool = False) -> int:
        self._request.has_bias = bool(is_bias_in)
        return OK

    set_bias = enable_bias

    def set_fix_split(self, base_m_in: int = -1, base_n_in: int = -1, base_k_in: int = -1) -> int:
        """Fix sides of the base block. A core's share is then a multiple of them, or all of its axis."""
        if 0 in (sides := _shape(base_m_in, base_n_in, base_k_in)):
            return _failure("a side of the base block is 0")
        self._request.base.exactly = sides
        return OK

    def set_split_range(
        self,
        max_base_m: int = -1,
        max_base_n: int = -1,
        max_base_k: int = -1,
        min_base_m: int = -1,
        min_base_n: int = -1,
        min_base_k: int = -1,
    ) -> int:
        """Limits on the base block, which are rounded up to whole fractals."""
        self._request.base.most = _shape(max_base_m, max_base_n, max_base_k)
        self._request.base.least = _shape(min_base_m, min_base_n, min_base_k)
        return OK

    def set_buffer_space(
        self, l1_size: int = -1, l0_c_size: int = -1, ub_size: int = -1, bt_size: int = -1
    ) -> int:
        """The bytes that the product may take of each memory; -1 stands for all of it."""
        sizes = {"L1": l1_size, "L0C": l0_c_size, "UB": ub_size, "BIAS": bt_size}
        if min(sizes.values()) < UNSET:
            return _failure("a buffer's size is negative")
        self._request.space = {name: index(size) for name, size in sizes.items() if size != UNSET}
        return OK

    def set_traverse(self, traverse: MatrixTraverse) -> int:
        self._traverse = MatrixTraverse(traverse)
        return OK

    def set_double_buffer(
        self, a: bool, b: bool, c: bool, bias: bool, trans_nd2nz: bool = True, trans_nz2nd: bool = True
    ) -> int:
        """Whether L0A, L0B and L0C may hold two base blocks."""
        self._single_buffered = [
            f"db_l0{name}" for name, two in zip("abc", (a, b, c), strict=True) if not two
        ]
        return OK

    def set_dequant_type(self, dequant_type: DequantType) -> int:
        self._request.scale_vector = DequantType(dequant_type) is DequantType.TENSOR
        return OK

    def set_mad_type(self, mad_type: MatrixMadType) -> int:
        """hf32 needs nothing of a tiling. There is none for MXMODE, as `Matmul` has no scale matrices."""
        self._mad_type = MatrixMadType(mad_type)
        return OK

    def set_sparse(self, is_sparse_in: bool = False) -> int:
        self._is_sparse = bool(is_sparse_in)
        return OK

    def set_matmul_config_params(
        self,
        mm_config_type_in: int | MatmulConfigParams = 1,
        enable_l1_cache_ub_in: bool = False,
        schedule_type_in: ScheduleType = ScheduleType.INNER_PRODUCT,
        traverse_in: MatrixTraverse = MatrixTraverse.NOSET,
        en_vec_nd2nz_in: bool = False,
        *,
        config_params: MatmulConfigParams | None = None,
    ) -> None:
        """Only the order of traversal changes the tiling, which suits every template."""
        given = config_params or mm_config_type_in
        traverse = given.traverse if isinstance(given, MatmulConfigParams) else traverse_in
        if traverse != MatrixTraverse.NOSET:
            self.set_traverse(traverse)

    def _set_layout(self, matrix: str, *sizes: int) -> int:
        if min(sizes) <= 0:
            return _failure(f"the layout of {matrix.upper()} has an empty axis")
        self._batch_fields |= zip(layout_fields(matrix), map(index, sizes), strict=True)
        return OK

    def set_a_layout(self, b: int, s: int, n: int, g: int, d: int) -> int:
        return self._set_layout("a", b, s, n, g, d)

    def set_b_layout(self, b: int, s: int, n: int, g: int, d: int) -> int:
        return self._set_layout("b", b, s, n, g, d)

    def set_c_layout(self, b: int, s: int, n: int, g: int, d: int) -> int:
        return self._set_layout("c", b, s, n, g, d)

    def set_batch_num(self, batch: int) -> int:
        """The most matrices that one `iterate_batch` takes."""
        if batch <= 0:
            return _failure("a batch is empty")
        self._batch_fields["batch_num"] = index(batch)
        return OK

    def set_batch_info_for_normal(self, batch_a: int, batch_b: int, m: int, n: int, k: int) -> int:
        longer = max(batch_a, batch_b)
        return min(
            self.set_a_layout(batch_a, m, 1, 1, k),
            self.set_b_layout(batch_b, n, 1, 1, k),
            self.set_c_layout(longer, m, 1, 1, n),
            self.set_batch_num(longer),
        )

    def _checked_types(self) -> Types:
        chip, given, has_bias = self._platform.chip, self._types, self._request.has_bias
        if unknown := [each.name for name, each in self._unknown_types.items() if name != "bias" or has_bias]:
            raise Impossible(f"no matrix can be {unknown[0]}")
        types = Types(given["a"], given["b"], given["c"], given.get("bias", given["c"]))
        if objection := types.objection(chip) or (
            has_bias and "bias" in given and types.objection_to_bias(chip)
        ):
            raise Impossible(objection)
        if self._is_sparse and not (chip.arch == 2201 and types.b.dtype is int8 and types.b.is_trans):
            raise Impossible("a sparse product needs dav-2201, and a transposed int8 B")
        if self._mad_type is MatrixMadType.MXMODE:
            raise Impossible("MXMODE is not implemented")
        return types

    def _shapes(self) -> tuple[Shape, Shape, int]:
        """What is multiplied, the whole, and B's K. Either of the first two stands for the other."""
        pairs = list(zip(self._shape, self._original, strict=True))
        shape = Shape(*(whole if part == UNSET else part for part, whole in pairs))
        original = Shape(*(part if whole == UNSET else whole for part, whole in pairs))
        b_k = original.k if self._b_k == UNSET else self._b_k
        if not all(0 < size <= int32.limits[1] for size in (*shape, *original, b_k)):
            raise Impossible(f"the shape {tuple(shape)} of {tuple(original)} is not set, or is out of range")
        return shape, original, b_k

    def get_tiling(self, tiling: TCubeTiling) -> int:
        """Fill in every field. After a failure it is left as it was."""
        if not isinstance(tiling, TCubeTiling):
            raise TypeError(f"`tiling` must be a TCubeTiling, not {type_name(tiling)}")
        self._plan = None
        try:
            shape, original, b_k = self._shapes()
            self._plan = plan = Planner(
                self._platform.chip, self._checked_types(), shape, self._request
            ).plan()
        except Impossible as reason:
            return _failure(reason)
        fields = dict.fromkeys(tiling.fields, 0) | plan.buffers | self._batch_fields
        fields |= dict.fromkeys(self._single_buffered, 1)
        fields |= {"m": original.m, "n": original.n, "k_a": original.k, "k_b": b_k}
        fields |= {"used_core_num": prod(plan.cores), "is_bias": self._request.has_bias}
        fields |= {"iterate_order": self._traverse is MatrixTraverse.FIRSTN}
        fields |= dict.fromkeys(("batch_m", "batch_n", "single_batch_m", "single_batch_n"), 1)
        for axis, share, side in zip("mnk", plan.share, plan.base, strict=True):
            fields |= {f"single_core_{axis}": share, f"base_{axis}": side}
        for name, value in fields.items():
            setattr(tiling, name, value)
        return OK

    def get_base_m(self) -> int:
        """-1 until `get_tiling` has succeeded; likewise for N and K."""
        return self._plan.base.m if self._plan else FAILED

    def get_base_n(self) -> int:
        return self._plan.base.n if self._plan else FAILED

    def get_base_k(self) -> int:
        return self._plan.base.k if self._plan else FAILED


class MatmulApiTiling(MatmulApiTilingBase):
    """For one core."""


class BatchMatmulTiling(MatmulApiTilingBase):
    """For one core's batches; the kernel shares them among its cores."""

    def get_core_num(self) -> tuple[int, int, int, int, int] | None:
        """The cores in all, along M and along N, and along the two batches; None without a tiling."""
        return self._plan and (prod(self._plan.cores), *self._plan.cores[:2], 1, 1)


class MultiCoreMatmulTiling(MatmulApiTilingBase):
    def __init__(self, arg0: PlatformAscendC | None = None) -> None:
        super().__init__(arg0)
        self._request.cores = self._platform.chip.cube_cores

    def set_dim(self, dim: int) -> int:
        """The most cores to use: vector cores for a mixed kernel, and cube cores otherwise."""
        if dim <= 0:
            return _failure(f"there cannot be {dim} cores")
        self._request.cores = index(dim)
        return OK

    def enable_multi_core_split_k(self, flag: bool) -> None:
        """The kernel must then add its results to a zeroed C, with `en_atomic=1`."""
        self._request.splits_k = bool(flag)

    def set_single_shape(self, single_m_in: int = -1, single_n_in: int = -1, single_k_in: int = -1) -> int:
        self._request.share.exactly = _shape(single_m_in, single_n_in, single_k_in)
        return OK

    def set_single_range(
        self,
        max_m: int = -1,
        max_n: int = -1,
        max_k: int = -1,
        min_m: int = -1,
        min_n: int = -1,
        min_k: int = -1,
    ) -> int:
        self._request.share.most, self._request.share.least = (
            _shape(max_m, max_n, max_k),
            _shape(min_m, min_n, min_k),
        )
        return OK

    def set_align_split(self, align_m: int, align_n: int, align_k: int) -> int:
        """Make a core's share a multiple of these, unless it is all of its axis."""
        self._request.share.multiple_of = _shape(align_m, align_n, align_k)
        return OK

    def get_core_num(self) -> tuple[int, int, int] | None:
        """The cores in all, along M and along N; None without a tiling."""
        return self._plan and (prod(self._plan.cores), *self._plan.cores[:2])

    def get_single_shape(self) -> tuple[int, int, int] | None:
        return self._plan and self._plan.share
