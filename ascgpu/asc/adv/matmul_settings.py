"""The calls that tell a `Matmul` what to multiply."""

from __future__ import annotations

from typing import Any

from ...check.kinds import Severity
from ...check.require import require
from ...dtypes import float16, float32, int8, int32, uint8, uint64
from ...errors import CompileError
from ...ir.access import ZERO
from ...ir.arithmetic import cast, const, where
from ...ir.builder import let, stateful
from ...ir.expr import Expr, Value
from ...ir.merge import Stateful
from ..core import this_core
from ..define import Refusal, checked, fit, forms, instruction, on_chips, runs_on, supported, wide, within
from ..enums import TPosition, memory_at
from ..matmul_enums import IterateMode, MatmulPolicy
from ..pointers import GlobalAddress
from ..signatures import Integer, Number
from ..status import no_effect
from ..tensors import GlobalTensor, Tensor
from .matmul_config import MatmulConfig
from .matmul_engine import Engine
from .matmul_job import Block, Factor, Given, Job, Original, Sizes, with_tiling
from .matmul_matrices import NO, YES
from .matmul_tensors import empty, reachable, snapshot, take_own_l1
from .matmul_tiling import UNSET, MatmulApiStaticTiling, TCubeTiling
from .matmul_types import MatmulType, Types

_NO_CALLBACKS = "only a copy callback reads it, and a kernel cannot give one"


def truth(value: Value | None) -> Expr:
    return let(wide(0 if value is None else value) != 0)


@stateful
class Settings(Stateful):
    copyable = False

    job: Job
    workspace: Given
    is_registered: Expr
    turn: Expr
    """The number of the block that `iterate` comes to next."""
    restarts: Expr
    """Whether it starts from the first instead, because an operand or a shape has been set."""
    started: Job
    """The job as it was at the last product, of which `block` is in the sums."""
    block: Block
    is_fresh: Expr
    """Whether the block has yet to be fetched."""
    runs_ahead: Expr
    """Whether the last `iterate` was asynchronous."""
    cached: Expr
    """How many elements of the workspace have been handed out."""
    batches: tuple[Expr, Expr]

    @checked
    def __init__(
        self,
        a: MatmulType,
        b: MatmulType,
        c: MatmulType,
        bias: MatmulType | None = None,
        matmul_config: MatmulConfig | MatmulApiStaticTiling | None = None,
        matmul_policy: int | None = 0,
    ) -> None:
        """The bias has C's type unless it is given one."""
        types = Types(a, b, c, bias or MatmulType(TPosition.GM, c.format, c.dtype))
        self.static = matmul_config if isinstance(matmul_config, MatmulApiStaticTiling) else None
        config = matmul_config.cfg if isinstance(matmul_config, MatmulApiStaticTiling) else matmul_config
        self.config, self.types = config or MatmulConfig(), types
        if objection := types.objection(this_core().chip):
            raise CompileError(f"Matmul: {objection}.")
        if self.config.intra_block_part_sum:
            raise CompileError("Matmul: no chip has `intra_block_part_sum`.")
        if not self.config.enable_mix_dual_master:
            take_own_l1()
        self.engine = Engine(types, self.config, MatmulPolicy(matmul_policy or 0), this_core().call_site())
        factors = [Factor(empty(kind.dtype, kind.position), const(0, types.total)) for kind in (a, b)]
        no_bias = Given(empty(types.bias.dtype, types.bias.position))
        self.job = self.started = Job(
            factors[0], factors[1], no_bias, Given(empty(uint8)), Given(empty(uint64))
        )
        self.workspace = Given(empty(c.dtype))
        self.is_registered, self.runs_ahead, self.block, self.batches = NO, NO, Block(), (ZERO, ZERO)
        self._rewind()

    def _rewind(self) -> None:
        self.turn, self.cached, self.is_fresh, self.restarts = ZERO, ZERO, NO, NO

    def _change(self, **changes: Any) -> None:
        self.job = self.job._replace(**changes)

    def _needs(self, option: str) -> None:
        if not getattr(self.config, option):
            raise CompileError(f"This call needs `{option}` in the Matmul's config.")

    def _cube_only(self) -> None:
        if this_core().kernel_type.cores["vector"]:
            raise Refusal("param-range", "this needs a cube-only kernel; use matmul_cube_only=True.")

    def _working(self, mode: IterateMode | None = None) -> None:
        """Start a call that does a cube's work. In a mixed kernel the vector core that asks does it."""
        if mode is not None and not self.config.iterate_mode & mode:
            raise CompileError(f"This call needs {mode.name} in the config's `iterate_mode`.")
        if self.config.enable_mix_dual_master and mode is not IterateMode.ITERATE_MODE_ALL:
            raise CompileError("With `enable_mix_dual_master`, only iterate_all gives the product.")
        runs_on("vector" if this_core().kernel_type.cores["vector"] else "cube")
        message = "This Matmul has not been given to register_matmul."
        require(self.is_registered, "param-range", message, severity=Severity.FATAL)

    def _taken(self, name: str, tensor: Tensor, kind: MatmulType) -> Tensor:
        """A copy of an operand, which must be as the Matmul's type says."""
        wanted = kind.dtype, memory_at(kind.position, this_core().chip.arch)
        if (tensor.dtype, tensor.where) != wanted:
            raise CompileError(
                f"{name} is {tensor.dtype} in {tensor.where}, "
                f"but its MatmulType says {wanted[0]} in {wanted[1]}."
            )
        return snapshot(reachable(tensor))

    def _set_tiling(self, tiling: TCubeTiling | MatmulApiStaticTiling) -> None:
        self.job = with_tiling(self.job, tiling, self.static or self.config, self.types)
        self.restarts = YES

    def _register(self, tiling: TCubeTiling | None) -> None:
        self.is_registered = YES
        if tiling is not None:
            self._set_tiling(tiling)
        elif self.static and self.config.single_core_k > 0:
            self._set_tiling(self.static)

    @instruction("S")
    def init(self, tiling: TCubeTiling) -> None:
        """Take a new tiling."""
        self._needs("enable_init")
        self._set_tiling(tiling)

    def _set_factor(self, name: str, tensor: Tensor, transpose: Integer) -> None:
        kind, transposed = getattr(self.types, name), truth(transpose)
        message = f"{name.upper()} can only be transposed if its MatmulType has `is_trans`."
        require(~transposed | kind.is_trans, "param-range", message)
        factor = Factor(
            self._taken(name.upper(), tensor, kind), getattr(self.job, name).number, YES, NO, transposed
        )
        self._change(**{name: factor})
        self.restarts = YES

    def _set_number(self, name: str, scalar: Number) -> None:
        dtype = getattr(self.types, name).dtype
        supported(dtype, dict.fromkeys((2201, 3510), (float16, float32)))
        number = let(cast(cast(scalar, dtype), float32))
        self._change(**{name: Factor(getattr(self.job, name).tensor, number, YES, YES)})
        self.restarts = YES

    def _a_tensor(self, tensor: Tensor, transpose: Integer = False) -> None:
        """A is M x K, or K x M if it is transposed."""
        self._set_factor("a", tensor, transpose)

    def _a_scalar(self, scalar: Number) -> None:
        """A is one row of this number."""
        self._set_number("a", scalar)

    def _b_tensor(self, tensor: Tensor, transpose: Integer = False) -> None:
        """B is K x N, or N x K if it is transposed."""
        self._set_factor("b", tensor, transpose)

    def _b_scalar(self, scalar: Number) -> None:
        """B is one column of this number."""
        self._set_number("b", scalar)

    set_tensor_a = forms("set_tensor_a", "S", _a_tensor, _a_scalar)
    set_tensor_b = forms("set_tensor_b", "S", _b_tensor, _b_scalar)

    @instruction("S")
    def set_bias(self, tensor: Tensor) -> None:
        """A row that is added to every row of C, until `disable_bias`."""
        self._needs("enable_set_bias")
        if objection := self.types.objection_to_bias(this_core().chip):
            raise CompileError(f"set_bias: {objection}.")
        if self.config.is_partial_output:
            raise CompileError("set_bias: with `is_partial_output` there can be no bias.")
        self._change(bias=Given(self._taken("The bias", tensor, self.types.bias), YES))

    def disable_bias(self) -> None:
        self._change(bias=self.job.bias._replace(is_set=NO))

    @instruction("S")
    def set_single_shape(self, single_m: Integer, single_n: Integer, single_k: Integer) -> None:
        """This core's share from now on. A size of -1 stays as it is."""
        self._set_share(single_m=single_m, single_n=single_n, single_k=single_k)

    @instruction("S")
    def set_tail(self, tail_m: Integer = -1, tail_n: Integer = -1, tail_k: Integer = -1) -> None:
        """As `set_single_shape`."""
        self._needs("enable_set_tail")
        self._set_share(tail_m=tail_m, tail_n=tail_n, tail_k=tail_k)

    def _set_share(self, **sizes: Integer) -> None:
        pairs = zip((fit(name, size, int32) for name, size in sizes.items()), self.job.single, strict=True)
        self._change(single=Sizes(*(wide(where(new == UNSET, old, new)) for new, old in pairs)))
        self.restarts = YES

    @instruction("S")
    def set_org_shape(
        self,
        org_m: Integer,
        org_n: Integer,
        org_ka: Integer,
        org_kb: Integer | None = None,
        org_kc: Integer | None = None,
    ) -> None:
        """The shapes of the whole matrices, which give the strides. `org_kc` is C's N, if that is not B's."""
        self._needs("enable_set_org_shape")
        sizes = {"org_m": org_m, "org_n": org_n, "org_ka": org_ka}
        sizes |= {"org_kb": org_ka if org_kb is None else org_kb, "org_kc": 0 if org_kc is None else org_kc}
        self._change(original=Original(*(fit(name, size, int32) for name, size in sizes.items())))

    def _scalable(self) -> None:
        self._needs("enable_quant_vector")
        if not self.types.needs_scale and (self.types.total is int32 or self.types.a.dtype.kind != "code"):
            raise CompileError(
                f"A {self.types.c.dtype} product of {self.types.a.dtype} matrices is not scaled."
            )

    @instruction("S")
    def set_quant_scalar(self, quant_scalar: Integer) -> None:
        """One scale word for all of C, as `fixpipe` takes it."""
        self._scalable()
        self._change(word=wide(quant_scalar), has_word=YES, scales=self.job.scales._replace(is_set=NO))

    @instruction("S")
    def set_quant_vector(self, quant_vector: GlobalTensor) -> None:
        """A scale word for each column of this core's share."""
        self._scalable()
        supported(quant_vector.dtype, (uint64,))
        self._change(scales=Given(snapshot(quant_vector), YES))

    @instruction("S")
    def set_hf32(self, enable_hf32: Integer = False, trans_mode: Integer = 0) -> None:
        """Round float32 operands to hf32 first: ties go to even in mode 0, and away from zero in mode 1."""
        on_chips("hf32", 2201, 3510)
        self._cube_only()
        within("trans_mode", wide(trans_mode), 0, 1)
        self._change(hf32=truth(enable_hf32), hf32_ties_away=truth(trans_mode))

    @instruction("S")
    def set_sparse_index(self, index_global: GlobalTensor) -> None:
        """B, transposed, has kept two numbers in every four along K, and this NZ matrix says which."""
        on_chips("a sparse product", 2201)
        self._cube_only()
        self._needs("do_multi_data_load")
        supported(self.types.b.dtype, (int8,))
        supported(index_global.dtype, (uint8, int8))
        if not self.types.b.is_trans or self.types.b.position is not TPosition.GM:
            raise CompileError("set_sparse_index: B must be in GM, and its MatmulType must have `is_trans`.")
        self._change(sparse_index=Given(snapshot(index_global, uint8), YES))

    @instruction("S")
    def set_workspace(self, addr: GlobalTensor | GlobalAddress, size: Integer | None = None) -> None:
        """Where `iterate_n_batch`, and `get_tensor_c` without a tensor, put C. `size` is not relied on."""
        tensor = GlobalTensor(addr) if isinstance(addr, GlobalAddress) else addr
        self.workspace = Given(snapshot(tensor, self.types.c.dtype), YES)

    def _workspace(self) -> Tensor:
        message = "This needs set_workspace to have been called."
        require(self.workspace.is_set, "param-range", message, severity=Severity.FATAL)
        return self.workspace.tensor

    def _destination(self, tensor: Tensor) -> Tensor:
        if tensor.dtype is not self.types.c.dtype:
            raise CompileError(f"C is {tensor.dtype}, but its MatmulType says {self.types.c.dtype}.")
        if tensor.where not in ("GM", "UB", "L1"):
            raise Refusal("wrong-position", f"C is in {tensor.where}, and must be in GM, UB or L1.")
        return reachable(tensor)

    @no_effect(_NO_CALLBACKS)
    @checked
    def set_self_define_data(self, data_ptr: GlobalAddress | GlobalTensor | Integer) -> None:
        self._needs("enable_set_define_data")

    @no_effect(_NO_CALLBACKS)
    @checked
    def set_user_def_info(self, tiling_ptr: GlobalAddress | TCubeTiling) -> None:
        pass
