"""From L0C to GM, with quantisation, ReLU and a change of layout on the way."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...check.require import require
from ...chips import BLOCK, SIDE
from ...dtypes import bool_, float16, float32, int32, uint16, uint32, uint64
from ...errors import CompileError
from ...formulas import quantisation
from ...ir.access import ONE, ZERO
from ...ir.arithmetic import cast, const, minimum, where
from ...ir.builder import let, load, reduce, stateful
from ...ir.control import branch
from ...ir.expr import Expr, Value
from ..core import CoreState, this_core
from ..define import (
    fit,
    forms,
    in_memory,
    instruction,
    multiple_of,
    on_chips,
    runs_on,
    supported,
    wide,
    within,
)
from ..enums import TPosition
from ..signatures import Integer, check_argument
from ..tensors import GlobalTensor, LocalTensor
from .atomics import store_to_gm
from .fixpipe_params import (
    CO2Layout,
    DataCopyCO12DstParams,
    FixpipeConfig,
    FixpipeParamsArch3510,
    FixpipeParamsV220,
    QuantModes,
)
from .mmad_modes import unit_flag_order
from .transfer import extents, require_apart, take_path

__all__ = ["fixpipe", "set_fix_pipe_config", "set_fix_pipe_pre_quant_flag", "set_fixpipe_nz2nd_flag"]


class _Axis(NamedTuple):
    """The strides are in elements."""

    extent: Value
    dst_stride: Value
    src_stride: Value
    column_stride: int = 0


@stateful
class _Settings(CoreState):
    """What `data_copy` takes from earlier calls. A count or an address is -1 until it is set."""

    word: Expr = ZERO
    has_word: Expr = const(False, bool_)
    scales: tuple[Expr, Expr] = (ZERO - 1, ZERO)
    matrices: _Axis = _Axis(ZERO - 1, ZERO, ZERO)


@instruction("S")
def set_fix_pipe_pre_quant_flag(config: Integer) -> None:
    """The scale word of the scalar modes."""
    _Settings.of_core().word, _Settings.of_core().has_word = wide(config), const(True, bool_)


@instruction("S")
def set_fix_pipe_config(pre_tensor: LocalTensor) -> None:
    """The scale words of the vector modes, one for each column, in the fixpipe buffer."""
    in_memory("FIXBUF", pre_tensor=pre_tensor)
    supported(pre_tensor.dtype, (uint64,))
    _Settings.of_core().scales = pre_tensor.start, wide(pre_tensor.end - pre_tensor.start)


@instruction("S")
def set_fixpipe_nz2nd_flag(nd_num: Integer, src_nd_stride: Integer, dst_nd_stride: Integer) -> None:
    """The matrices of a row-major copy. `src_nd_stride` counts 256 elements, but 16 on dav-3510."""
    runs_on("cube")
    unit = SIDE if this_core().chip.arch == 3510 else SIDE * SIDE
    strides = (
        fit("dst_nd_stride", dst_nd_stride, uint32 if unit == SIDE else uint16),
        fit("src_nd_stride", src_nd_stride, uint16) * unit,
    )
    _Settings.of_core().matrices = _Axis(fit("nd_num", nd_num, uint16), strides[0], wide(strides[1]))


class _Copy:
    def __init__(
        self, dst: GlobalTensor, src: LocalTensor, params: DataCopyCO12DstParams | FixpipeParamsV220
    ) -> None:
        self.dst, self.src = dst, src
        self.mode = mode = check_argument("quant_pre", params.quant_pre, QuantModes)
        supported(src.dtype, (float32, int32))
        source, targets = (mode.source, mode.targets) if mode.source else (src.dtype, (src.dtype,))
        if src.dtype is not source or dst.dtype not in targets:
            wanted = f"{source} into {' or '.join(map(str, targets))}"
            raise CompileError(f"{mode.name} turns {wanted}, not {src.dtype} into {dst.dtype}.")
        self.n, self.m, self.dst_stride = map(wide, (params.n_size, params.m_size, params.dst_stride))
        self.may_be_ragged = isinstance(params, FixpipeParamsV220)
        self.unit_flag = params.unit_flag if isinstance(params, FixpipeParamsV220) else 0
        self.group = wide(params.src_stride * SIDE)
        self.word, self.scales, self.relu = ZERO, src, const(False, bool_)

    def row_major(self, matrices: _Axis) -> None:
        within("m_size", self.m, 0, 8192)
        require_apart("dst_stride", self.m, self.dst_stride, self.n)
        require_apart("dst_nd_stride", matrices.extent, matrices.dst_stride, self.n)
        self._plain_matrices(matrices, _Axis(self.m, self.dst_stride, SIDE), ONE)

    def column_major(self, matrices: _Axis, row_step: Integer) -> None:
        on_chips("CO2Layout.COLUMN_MAJOR", 3510)
        require_apart("dst_stride", self.n, self.dst_stride, self.m)
        require_apart("dst_nd_stride", matrices.extent, matrices.dst_stride, self.m)
        self._plain_matrices(matrices, _Axis(self.m, 1, wide(row_step) * SIDE), self.dst_stride)

    def _plain_matrices(self, matrices: _Axis, rows: _Axis, column_pitch: Expr) -> None:
        """The whole groups of 16 columns, and then any columns that are left."""
        if not self.may_be_ragged:
            multiple_of("n_size", self.n, SIDE)
        whole, rest = wide(self.n // SIDE), wide(self.n % SIDE * self.may_be_ragged)
        groups = _Axis(whole, SIDE * column_pitch, self.group, SIDE)
        self._convert(matrices, rows, groups, _Axis(SIDE, column_pitch, 1, 1))
        last = {"to": whole * groups.dst_stride, "at": whole * self.group, "first_column": whole * SIDE}
        branch(rest > 0, lambda: self._convert(matrices, rows, _Axis(rest, column_pitch, 1, 1), **last))

    def fractal(self, channel_split: Integer) -> None:
        if self.dst.dtype is float32:
            branch(
                wide(channel_split) != 0, lambda: self._in_groups(SIDE // 2), lambda: self._in_groups(SIDE)
            )
        else:
            within("channel_split", wide(channel_split), 0, 0)
            self._in_groups(2 * SIDE if self.dst.dtype.size == 1 else SIDE)

    def _in_groups(self, width: int) -> None:
        """Groups of `width` columns. Where those are not L0C's 16, two of one side make one of the other."""
        narrow, size = min(width, SIDE), self.dst.dtype.size
        pair, pitch = max(width, SIDE), self.dst_stride * (BLOCK // size)
        multiple_of("n_size", self.n, narrow)
        require_apart(
            "dst_stride",
            (self.n + width - 1) // width,
            self.dst_stride,
            (self.m * width * size + BLOCK - 1) // BLOCK,
        )
        pairs = _Axis(self.n // pair, pitch * (pair // width), self.group * (pair // SIDE), pair)
        halves = _Axis(
            pair // narrow, pitch if width < SIDE else SIDE, narrow if width < SIDE else self.group, narrow
        )
        columns = _Axis(narrow, 1, 1, 1)
        self._convert(pairs, _Axis(self.m, width, SIDE), halves, columns)
        if pair > narrow:
            done = wide(pairs.extent)
            last = _Axis(self.n % pair // narrow, 0, 0), _Axis(self.m, narrow, SIDE), columns
            self._convert(
                *last, to=done * pairs.dst_stride, at=done * pairs.src_stride, first_column=done * pair
            )

    def _convert(self, *axes: _Axis, to: Expr = ZERO, at: Expr = ZERO, first_column: Expr = ZERO) -> None:
        dst, src = self.dst, self.src
        x = load(src.access("src", [axis.src_stride for axis in axes], at=at * src.dtype.size))
        target = dst.access("dst", [axis.dst_stride for axis in axes], at=to * dst.dtype.size)
        if self.mode.words == "vector":
            strides = [2 * axis.column_stride for axis in axes]
            halves = [
                load(
                    self.scales.access(
                        "the scales", strides, dtype=uint32, at=first_column * 8 + half, align=BLOCK
                    )
                )
                for half in (0, 4)
            ]
        else:
            halves = [let(cast(self.word >> shift, uint32)) for shift in (0, 32)]
        if self.mode.words:
            self._check_scales(halves[0], axes)
        if self.mode.words and src.dtype is int32 and this_core().chip.arch == 2201:
            x = quantisation.narrowed_first(x, halves[1])
        dropped = self.relu & (x < 0)
        if self.mode.words:
            y = quantisation.scale(x, where(dropped, 0, halves[0]))
            x = quantisation.to_half(y) if dst.dtype is float16 else quantisation.to_byte(y, halves[1])
        else:
            x = where(dropped, 0, x)
        with unit_flag_order(self.unit_flag, "FIX"):
            store_to_gm(extents([axis.extent for axis in axes]), target, cast(x, dst.dtype))

    def _check_scales(self, low: Expr, axes: Sequence[_Axis]) -> None:
        unusable = quantisation.is_unusable(low)
        if low.varying:
            unusable = reduce(
                "any",
                extents(
                    [each.extent if each.column_stride else minimum(wide(each.extent), 1) for each in axes]
                ),
                unusable,
            )
        require(~unusable, "param-range", "A scale is infinite, NaN or subnormal.")


def _require_set(holds: Value, setter: str) -> None:
    require(holds, "param-range", f"This copy needs {setter} to have been called.")


def as_data_copy(dst: GlobalTensor, src: LocalTensor, intri_params: DataCopyCO12DstParams) -> None:
    """From L0C to GM, with the scales and the matrices that the `set_fix...` calls gave."""
    take_path(dst, src, "L0C GM")
    params, settings = intri_params.read(), _Settings.of_core()
    copy = _Copy(dst, src, params)
    copy.word, copy.relu = settings.word, let(params.relu_pre != 0)
    if copy.mode.words == "scalar":
        _require_set(settings.has_word, "set_fix_pipe_pre_quant_flag")
    if copy.mode.words == "vector":
        _require_set(settings.scales[0] >= 0, "set_fix_pipe_config")
        copy.scales = LocalTensor.at(uint64, TPosition.C2PIPE2GM, *settings.scales)

    def row_major() -> None:
        _require_set(wide(settings.matrices.extent) >= 0, "set_fixpipe_nz2nd_flag")
        copy.row_major(settings.matrices)

    branch(params.nz2nd_en != 0, row_major, lambda: copy.fractal(params.channel_split))


def _with_scales(
    dst: GlobalTensor,
    src: LocalTensor,
    cbuf_workspace: LocalTensor | None,
    params: FixpipeParamsV220,
    config: FixpipeConfig = FixpipeConfig.cfg_row_major,
) -> None:
    """The vector modes take their scale words from `cbuf_workspace`, in L1."""
    take_path(dst, src, "L0C GM")
    params = params.read()
    copy = _Copy(dst, src, params)
    copy.word, copy.relu = wide(params.deq_scalar), let(params.relu_en != 0)
    if copy.mode.words == "vector":
        if cbuf_workspace is None:
            raise CompileError(f"{copy.mode.name} needs `cbuf_workspace`, with a scale word for each column.")
        in_memory("L1", cbuf_workspace=cbuf_workspace)
        supported(cbuf_workspace.dtype, (uint64,))
        copy.scales = cbuf_workspace
    in_elements = isinstance(params, FixpipeParamsArch3510)
    if in_elements:
        on_chips("FixpipeParamsArch3510", 3510)
    unit = SIDE if in_elements else SIDE * SIDE
    matrices = _Axis(params.nd_num, params.dst_nd_stride, params.src_nd_stride * unit)
    if config.layout is CO2Layout.ROW_MAJOR:
        copy.row_major(matrices)
        return
    if config.layout is CO2Layout.COLUMN_MAJOR:
        copy.column_major(
            matrices, params.src_nz_c0_stride if isinstance(params, FixpipeParamsArch3510) else 1
        )
        return
    if in_elements:
        multiple_of("dst_stride", copy.dst_stride, BLOCK // dst.dtype.size)
        copy.dst_stride = wide(copy.dst_stride // (BLOCK // dst.dtype.size))
    copy.fractal(params.is_channel_split)


def _plain(
    dst: GlobalTensor,
    src: LocalTensor,
    params: FixpipeParamsV220,
    config: FixpipeConfig = FixpipeConfig.cfg_row_major,
) -> None:
    """From L0C to GM, with every setting in `params`."""
    _with_scales(dst, src, None, params, config)


fixpipe: Callable[..., None] = forms("fixpipe", None, _plain, _with_scales)
