"""`Matmul`: C = A x B + bias, on one core's share of the matrices."""

from __future__ import annotations

from typing import Any, NamedTuple

from ...check.kinds import Severity
from ...check.require import report, require
from ...dtypes import int32
from ...errors import CompileError
from ...ir import builder
from ...ir.access import ZERO
from ...ir.arithmetic import cast, maximum, where
from ...ir.builder import let
from ...ir.control import Junction, branch, loop
from ...ir.expr import Expr, known
from ..core import this_core
from ..define import Refusal, checked, forms, in_memory, instruction, on_chips, wide
from ..enums import TPosition
from ..frontend.builtins import Turns
from ..instructions.cross_core import FlagIds
from ..instructions.pipe import TPipe
from ..matmul_enums import CubeFormat, IterateMode, MatmulConfigMode
from ..pointers import GlobalAddress
from ..signatures import Integer, check_argument
from ..status import no_effect
from ..tensors import GlobalTensor, LocalTensor, Tensor
from . import matmul_config, matmul_tiling
from .matmul_batches import ALREADY_DONE, Batches
from .matmul_config import *  # noqa: F403
from .matmul_engine import require_one_block
from .matmul_job import Block, Grid, Job
from .matmul_matrices import NO, YES
from .matmul_settings import truth
from .matmul_tiling import *  # noqa: F403
from .matmul_tiling import TCubeTiling
from .matmul_types import MatmulType

__all__ = ["Matmul", "MatmulConfigMode", "MatmulType", "register_matmul"]
__all__ += matmul_config.__all__
__all__ += matmul_tiling.__all__


class MatrixOffset(NamedTuple):
    """Where a block lies in the core's share of C, in elements."""

    offset: Expr
    row: Expr
    col: Expr
    height: Expr
    width: Expr


class Matmul(Batches):
    """Give it a tiling with `register_matmul`, then the operands, and then call one of the `iterate`s."""

    def _grid(self, job: Job) -> Grid:
        depth = job.base.k if self.config.is_partial_output else wide(maximum(job.single.k, 1))
        return Grid(job.single, job.base._replace(k=depth), job.across)

    def _step(self, job: Job, partial_sum: Expr = NO, kept_in: LocalTensor | None = None) -> None:
        """Work out the next block, if there is one; `is_fresh` says so. After the last comes the first."""
        engine, inputs, grid = self.engine, self.engine.inputs(job), self._grid(job)
        engine.check(job, inputs)
        require_one_block(job, partial_sum)

        def skip_unwanted(end: Junction) -> None:
            branch((self.turn >= grid.size) | grid.block(self.turn).is_wanted(engine.policy), end.jump)
            self.turn = wide(self.turn + 1)

        def work() -> None:
            block = grid.block(self.turn)
            kept = kept_in and engine.output(kept_in, block.rows, block.columns)
            if kept:
                branch(partial_sum, lambda: engine.resume(block, kept))
            engine.multiply(job, inputs, block, let(engine.start(job, inputs, block, partial_sum)))
            if kept:
                engine.deliver(job, block, kept, (ZERO, ZERO), ZERO)
            self.block, self.turn, self.is_fresh = block, wide(self.turn + 1), YES

        if known(Block().is_wanted(engine.policy)) is not True:
            loop(skip_unwanted)
        self.started = job
        branch(self.turn < grid.size, work, self._rewind)

    def _turn(self, partial_sum: Expr, sync: Expr, kept_in: LocalTensor | None) -> None:
        self._working(IterateMode.ITERATE_MODE_NORMAL)
        if kept_in is not None:
            on_chips("`local_c_matrix`", 2201)
            self._cube_only()
            in_memory("L0C", local_c_matrix=kept_in)
            kind, total = self.types.c, self.types.total
            if (kind.position, kind.format, kind.dtype, kept_in.dtype) != (
                TPosition.CO1,
                CubeFormat.NZ,
                total,
                total,
            ):
                raise CompileError(f"With `local_c_matrix`, C must be {total} in CO1, in the format NZ.")
        self.runs_ahead = ~sync
        branch(self.restarts, self._rewind)
        self._step(self.job, partial_sum, kept_in)

    _advance = forms("iterate", "ALL", _turn)

    @checked
    def iterate(
        self, en_partial_sum: Integer = False, sync: Integer = True, local_c_matrix: LocalTensor | None = None
    ) -> Turns:
        """One base block of C at each turn of `with mm.iterate() as count:` or `while mm.iterate():`.

        As a statement it is one turn. A partial sum is added to the last block, and takes no bias.
        """
        options = truth(en_partial_sum), truth(sync)

        def advance() -> Expr:
            self._advance(*options, local_c_matrix)
            return self.is_fresh

        return Turns(advance)

    def _fetch(self, sync: Integer) -> Block:
        """The block to hand over. When asynchronous, each call after the first moves on by itself."""
        self._needs("enable_get_tensor_c")
        self._working(IterateMode.ITERATE_MODE_NORMAL)
        moves_on = let(self.runs_ahead | ~truth(sync))
        branch(moves_on & ~self.is_fresh & (self.turn > 0), lambda: self._step(self.started))
        message = "There is no block of C to get: iterate has not been called, or has come to the end."
        require(self.turn > 0, "param-range", message, severity=Severity.FATAL)
        self.is_fresh = NO
        return self.block

    def _write(
        self, job: Job, block: Block, tensor: Tensor, sequential: Expr, atomic: Expr, at: Expr = ZERO
    ) -> Expr:
        """Put a block in its place in C, or else packed at element `at`. Gives its packed size."""
        whole, packed = (
            self.engine.whole_output(job, tensor),
            self.engine.output(tensor, block.rows, block.columns),
        )
        lines, pitch, first, *corner = (
            wide(where(sequential, *choices))
            for choices in (
                *((packed.lines, whole.lines), (packed.pitch, whole.pitch)),
                *((at, ZERO), (ZERO, block.row), (ZERO, block.column)),
            )
        )
        target = whole._replace(lines=lines, pitch=pitch, first=first)
        self.engine.deliver(job, block, target, (corner[0], corner[1]), atomic)
        return packed.size

    def _into_tensor(
        self,
        tensor: Tensor,
        en_atomic: Integer = 0,
        en_sequential_write: Integer = False,
        sync: Integer = True,
        optional_tensor: LocalTensor | None = None,
    ) -> None:
        """Write the last block to its place in C or, if sequential, packed at the tensor's start.

        `en_atomic` is 1 to add, 2 for the maximum and 3 for the minimum. `optional_tensor` gets it packed.
        """
        block, sequential = self._fetch(sync), truth(en_sequential_write)
        if self.config.is_partial_output:
            require(sequential, "param-range", "`is_partial_output` needs `en_sequential_write`.")
        self._write(self.started, block, self._destination(tensor), sequential, wide(en_atomic))
        if optional_tensor is not None:
            if tensor.where != "GM":
                raise Refusal("wrong-position", "with `optional_tensor`, `tensor` must be in GM.")
            self._write(self.started, block, self._destination(optional_tensor), YES, ZERO)

    def _in_workspace(
        self, en_atomic: Integer = 0, en_sequential_write: Integer = False, sync: Integer = True
    ) -> Tensor:
        """Without a tensor, it gives the block where it lies, packed, in the workspace."""
        block, workspace = self._fetch(sync), self._workspace()
        start = self.cached
        self.cached = wide(start + self._write(self.started, block, workspace, YES, wide(en_atomic), start))
        return workspace[start]

    get_tensor_c = forms("get_tensor_c", "ALL", _into_tensor, _in_workspace)

    @instruction("ALL")
    def async_get_tensor_c(self, c: LocalTensor) -> None:
        """The next block of an asynchronous `iterate`, packed."""
        self._into_tensor(c, en_sequential_write=True, sync=False)

    def get_offset_c(self) -> MatrixOffset:
        block, original = self.block, self.started.original
        offset = block.row * where(original.c_n != 0, original.c_n, original.n) + block.column
        numbers = offset, block.row, block.column, block.rows, block.columns
        return MatrixOffset(*(let(cast(number, int32)) for number in numbers))

    @instruction("ALL")
    def iterate_all(
        self,
        tensor: Tensor,
        en_atomic: Integer = 0,
        sync: Integer = True,
        en_sequential_write: Integer | None = None,
        wait_iterate_all: Integer | None = None,
        fake_msg: Integer | None = None,
    ) -> None:
        """All of the core's share of C. If sequential, its base blocks are packed one after another."""
        self._working(IterateMode.ITERATE_MODE_ALL)
        if self.config.is_partial_output:
            raise CompileError("iterate_all: `is_partial_output` needs iterate and get_tensor_c.")
        job, engine, sequential = self.job, self.engine, truth(en_sequential_write)
        target, atomic = self._destination(tensor), wide(en_atomic)

        def work() -> None:
            inputs = engine.inputs(job)
            engine.check(job, inputs)

            def visit(block: Block) -> None:
                engine.multiply(job, inputs, block, engine.start(job, inputs, block, NO))
                size = self._write(job, block, target, sequential, atomic, self.cached)
                self.cached = wide(self.cached + size)

            self._rewind()
            engine.each_block(job, sequential, visit)
            self._rewind()

        branch(~truth(fake_msg), work)

    @no_effect(ALREADY_DONE)
    @instruction("ALL")
    def wait_iterate_all(self) -> None:
        pass

    @no_effect(ALREADY_DONE)
    @instruction("ALL")
    def wait_get_tensor_c(self) -> None:
        pass

    @instruction("S")
    def end(self) -> None:
        """The next `iterate` starts from the first block."""
        self._needs("enable_end")
        self._rewind()


def register_matmul(
    pipe: TPipe, workspace: Any, matmul: Any = None, tiling: TCubeTiling | None = None, *others: Any
) -> None:
    """Start a `Matmul`, and any others that follow with their tilings.

    Unless the kernel is cube-only it is then mixed, and from here on only its vector cores run its code.
    """
    if isinstance(workspace, Matmul):  # the system's workspace may be left out
        return register_matmul(pipe, None, workspace, matmul)
    check_argument("pipe", pipe, TPipe)
    check_argument("workspace", workspace, GlobalAddress | GlobalTensor | None)
    if len(others) % 2:
        raise CompileError("register_matmul: each further Matmul needs a tiling.")
    core, cores = this_core(), this_core().kernel_type.cores
    with builder.instruction("register_matmul", "S"):
        if core.side == "cube":
            core.sides_used.add("cube")
        elif not cores["cube"] and core.chip.arch != 2002:
            core.sides_used |= {"cube", "vector"}
            message = f"A Matmul needs a cube core, and a kernel of type {core.kernel_type.name} has none."
            report("wrong-position", message)
        for each, its_tiling in zip((matmul, *others[::2]), (tiling, *others[1::2]), strict=True):
            if all(cores.values()):
                FlagIds.of_core().reserve_for_matmul()
            check_argument("matmul", each, Matmul)._register(
                check_argument("tiling", its_tiling, TCubeTiling | None)
            )
    core.cube_serves_matmul = all(cores.values()) and not matmul.config.enable_mix_dual_master
    if core.side == "cube" and core.cube_serves_matmul:
        core.leave()
    return None
