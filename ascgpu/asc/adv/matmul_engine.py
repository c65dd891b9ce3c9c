"""Working out one block of a product, and writing it out.

Its sums stay in a plain matrix in scratch memory, which stands for L0C. Pieces of A and B are widened into
two more, sized for the host's cache and not by the tiling, since no kernel can tell.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from ...check.kinds import Severity
from ...check.require import require
from ...chips import BLOCK, SIDE
from ...dtypes import DType, float16, float32, int8, int32, uint32
from ...formulas import quantisation
from ...formulas.hfloat32 import round_to_hfloat32
from ...ir.access import ONE, ZERO, Access
from ...ir.arithmetic import all_of, cast, maximum, minimum, where
from ...ir.builder import load, product, reduce, store
from ...ir.control import Junction, branch, count
from ...ir.expr import Expr, Value
from ..core import this_core
from ..define import in_bytes, round_up, wide, within
from ..instructions.atomics import store_in_mode, store_to_gm
from ..instructions.trees import unchecked
from ..instructions.types import per_block
from ..matmul_enums import CubeFormat, MatmulPolicy
from ..tensors import SCRATCH_BYTES, Tensor, scratch
from .matmul_config import MatmulConfig
from .matmul_job import LONGEST_SIDE, SUMS, Block, Factor, Grid, Job, Sizes
from .matmul_matrices import NO, Matrix, sparse_numbers
from .matmul_types import MatmulType, Types

_HOST_SIDE = 256
_HOST_DEPTH = 256
_SKEW = 16
"""Added to a pitch, so that the rows of a piece do not all fall in the same sets of the host's cache."""
_INDEX_GROUP = 8


class Inputs(NamedTuple):
    a: Matrix
    b: Matrix
    first_bias: Expr = ZERO


@dataclass(frozen=True)
class Engine:
    types: Types
    config: MatmulConfig
    policy: MatmulPolicy
    number: int
    """Each of a kernel's `Matmul` objects has sums of its own."""

    def _sums(self, block: Block) -> Access:
        blocks = 2 if self.config.schedule_type else 1
        memory = scratch(self.types.total, f"matmul_sums{self.number}x{blocks}", blocks * SUMS * 4)
        return unchecked(memory, [round_up(block.columns, SIDE), 1])

    def _factor(self, name: str, kind: MatmulType, factor: Factor, whole: Sizes, share: Sizes) -> Matrix:
        """The shapes are given as rows and columns. L1 holds just the core's share."""
        by_original = this_core().chip.arch == 3510 and self.config.do_multi_data_load
        rows, columns, _ = share if factor.tensor.where == "L1" and not by_original else whole
        group = per_block(kind.dtype)
        return Matrix.of(name, factor.tensor, kind.format, rows, columns, factor.transposed, group)

    def inputs(self, job: Job, packed: bool = False) -> Inputs:
        """If `packed`, each matrix is just as large as the core's share of it."""
        (m, n, k), original = job.single, job.original
        shares = Sizes(m, k), Sizes(k, n)
        b_k = wide(where(job.sparse_index.is_set, original.b_k // 2, original.b_k))
        wholes = shares if packed else (Sizes(original.m, original.a_k), Sizes(b_k, original.n))
        return Inputs(
            self._factor("A", self.types.a, job.a, wholes[0], shares[0]),
            self._factor("B", self.types.b, job.b, wholes[1], shares[1]),
        )

    def output(self, tensor: Tensor, rows: Expr, columns: Expr) -> Matrix:
        """A C of this shape."""
        kind = self.types.c
        split = self.config.is_enable_channel_split and kind.dtype is float32
        group = SIDE // 2 if split else max(SIDE, per_block(kind.dtype))
        return Matrix.of("C", tensor, kind.format, rows, columns, NO, group)

    def whole_output(self, job: Job, tensor: Tensor) -> Matrix:
        """In GM, C is a part of the original; local memory holds just the core's share."""
        rows, columns = job.original[:2] if tensor.where == "GM" else job.single[:2]
        return self.output(tensor, rows, wide(where(job.original.c_n != 0, job.original.c_n, columns)))

    def check(self, job: Job, inputs: Inputs, copies: tuple[Value, Value] = (1, 1)) -> None:
        """Everything that must hold before a product starts."""
        for holds, cure in (
            (job.has_tiling, "has no tiling; give one to register_matmul or init"),
            (job.a.is_set, "has no A; call set_tensor_a"),
            (job.b.is_set, "has no B; call set_tensor_b"),
        ):
            require(holds, "param-range", f"This Matmul {cure}.", severity=Severity.FATAL)
        message = "A bias is set, but the tiling's `is_bias` is 0."
        require(job.allows_bias | ~job.bias.is_set, "param-range", message)
        for axis, size in zip("mnk", job.single, strict=True):
            within(f"single_core_{axis}", size, 1, int32.limits[1], Severity.FATAL)
        m, n, k = job.single
        b_k = wide(where(job.sparse_index.is_set, k // 2, k))
        for factor, matrix, shape, side, matrices in (
            (job.a, inputs.a, (m, k), "m", copies[0]),
            (job.b, inputs.b, (b_k, n), "n", copies[1]),
        ):
            alone = partial(within, f"single_core_{side}", getattr(job.single, side), 1, 1, Severity.FATAL)
            branch(factor.is_number, alone, partial(self._check_factor, matrix, *shape, matrices))
        if self.types.a.format is CubeFormat.VECTOR:
            within("single_core_m", m, 1, 1)

    def _check_factor(self, matrix: Matrix, rows: Expr, columns: Expr, copies: Value) -> None:
        matrix.require_room(rows, columns, copies)
        limited = this_core().chip.arch != 3510 and not self.config.intrinsics_check
        if limited and matrix.tensor.where == "GM" and not matrix.group:
            require(
                matrix.pitch <= 65535,
                "param-overflow",
                lambda pitch: (
                    f"The rows of {matrix.name} are {pitch} elements apart; "
                    "more than 65535 needs `intrinsics_check` in the config."
                ),
                matrix.pitch,
            )

    def start(self, job: Job, inputs: Inputs, block: Block, keep: Expr) -> Expr:
        """Unless the sums are to be kept, set them to the bias. Gives whether they hold anything."""

        def from_bias() -> None:
            bias = job.bias.tensor
            row = bias.access("the bias", (0, 1), at=in_bytes(inputs.first_bias + block.column, bias.dtype))
            store((block.rows, block.columns), (self._sums(block), cast(load(row), self.types.total)))

        branch(job.bias.is_set & ~keep, from_bias)
        return keep | job.bias.is_set

    def multiply(self, job: Job, inputs: Inputs, block: Block, adds: Expr) -> None:
        total, columns = self.types.total, wide(round_up(block.columns, SIDE))
        longest = maximum(round_up(block.rows, SIDE), columns) + _SKEW
        step = wide(minimum((SCRATCH_BYTES // total.size // longest - _SKEW) & -SIDE, _HOST_DEPTH))
        left = unchecked(scratch(total), [step + _SKEW, 1])
        right = unchecked(scratch(total, "scratch2"), [columns + _SKEW, 1])

        def piece(done: Expr, _: Junction) -> None:
            k, depth = wide(block.first_k + done), wide(minimum(step, block.depth - done))

            def sparse() -> None:
                shape = wide(job.original.b_k // _INDEX_GROUP), job.original.n
                flipped = job.b.transposed
                index = Matrix.of(
                    "the index", job.sparse_index.tensor, CubeFormat.NZ, *shape, flipped, _INDEX_GROUP
                )
                numbers = sparse_numbers(inputs.b, index, k, block.column)
                store((depth, block.columns), (right, numbers))

            self._widen(job, job.a, inputs.a, left, (block.row, k), (block.rows, depth))
            dense = partial(
                self._widen, job, job.b, inputs.b, right, (k, block.column), (depth, block.columns)
            )
            branch(job.sparse_index.is_set, sparse, dense)
            product((block.rows, columns, depth), self._sums(block), left, right, adds | (done > 0))

        count(ZERO, block.depth, step, piece, "k")

    def _widen(
        self,
        job: Job,
        factor: Factor,
        matrix: Matrix,
        target: Access,
        corner: tuple[Expr, Expr],
        shape: tuple[Expr, Expr],
    ) -> None:
        def read(oriented: Matrix) -> None:
            store(shape, (target, oriented.numbers(*corner, self.types.total)))

        def round_in_place() -> None:
            bits, arch = replace(target, dtype=int32), this_core().chip.arch
            away, to_even = (round_to_hfloat32(load(bits), arch, tie) for tie in (1, None))
            store(shape, (bits, where(job.hf32_ties_away, away, to_even)))

        branch(
            factor.is_number, lambda: store(shape, (target, factor.number)), lambda: matrix.either_way(read)
        )
        if matrix.tensor.dtype is float32:
            branch(job.hf32, round_in_place)

    def resume(self, block: Block, source: Matrix) -> None:
        """Take the sums from a matrix of their own type."""
        store((block.rows, block.columns), (self._sums(block), load(source.window(ZERO, ZERO))))

    def deliver(
        self, job: Job, block: Block, target: Matrix, corner: tuple[Expr, Expr], atomic: Expr
    ) -> None:
        """Convert the sums, and write them from this row and column of the target on."""
        shape, in_gm = (block.rows, block.columns), target.tensor.where == "GM"
        target.require_room(*(start + size for start, size in zip(corner, shape, strict=True)))
        if target.tensor.where == "UB" and this_core().chip.arch != 2201:
            require(
                target.pitch * target.tensor.dtype.size % BLOCK == 0,
                "misaligned-address",
                lambda pitch: (
                    f"The rows of C are {pitch} elements apart in UB, no multiple of {BLOCK} bytes; "
                    "use CubeFormat.ND_ALIGN."
                ),
                target.pitch,
            )
        within("en_atomic", atomic, 0, 3 * in_gm)

        def write(value: Expr) -> None:
            lanes = target.window(*corner)
            if not in_gm:
                store(shape, (lanes, value))
            elif this_core().side == "cube":  # whose own atomic mode counts too
                combined = partial(store_in_mode, atomic, shape, lanes, value)
                branch(atomic == 0, partial(store_to_gm, shape, lanes, value), combined)
            else:
                store_in_mode(atomic, shape, lanes, value)

        scaled, sums, dtype = job.has_word | job.scales.is_set, load(self._sums(block)), self.types.c.dtype
        if self.types.needs_scale:
            message = f"A {dtype} product needs set_quant_scalar or set_quant_vector."
            require(scaled, "param-range", message, severity=Severity.FATAL)
        branch(
            scaled | self.types.needs_scale,
            lambda: write(_quantised(sums, *_scale_words(job, block), dtype)),
            lambda: write(cast(sums, dtype)),
        )

    def each_block(self, job: Job, by_base: Expr, visit: Callable[[Block], object]) -> None:
        """Go over a core's share of C, in base blocks only where that shows."""
        triangular = self.policy in (MatmulPolicy.TrianUpperMatmulPolicy, MatmulPolicy.TrianLowerMatmulPolicy)
        rows, columns = (wide(where(by_base | triangular, side, _HOST_SIDE)) for side in job.base[:2])
        grid = Grid(job.single._replace(k=ONE), Sizes(rows, columns, ONE), job.across)

        def turn(number: Expr, _: Junction) -> None:
            block = grid.block(number)._replace(depth=job.single.k)
            branch(block.is_wanted(self.policy), lambda: visit(block))

        count(ZERO, grid.size, ONE, turn, "block")


def require_one_block(job: Job, partial_sum: Expr, matrices: Value = 1) -> None:
    fits = all_of(job.single.m <= job.base.m, job.single.n <= job.base.n, wide(matrices) == 1)
    require(fits | ~partial_sum, "param-range", "A partial sum needs all of C to be one base block.")


def _scale_words(job: Job, block: Block) -> tuple[Expr, Expr]:
    """The low and high halves of each column's word. They pass through scratch, as C may be in GM too."""
    staged = [partial(unchecked, scratch(uint32), first=half * LONGEST_SIDE) for half in range(2)]

    def stage(*halves: Expr) -> None:
        store([block.columns], *((place([1]), half) for place, half in zip(staged, halves, strict=True)))

    def from_vector() -> None:
        read = partial(job.scales.tensor.access, "the scales", [2], dtype=uint32)
        stage(*(load(read(at=block.column * 8 + half)) for half in (0, 4)))

    branch(job.scales.is_set, from_vector, lambda: stage(*(cast(job.word >> bit, uint32) for bit in (0, 32))))
    unusable = reduce("any", [block.columns], quantisation.is_unusable(load(staged[0]([1]))))
    require(~unusable, "param-range", "A scale is infinite, NaN or subnormal.")
    return load(staged[0]([0, 1])), load(staged[1]([0, 1]))


def _quantised(sums: Expr, low: Expr, high: Expr, dtype: DType) -> Expr:
    if sums.dtype is int32 and this_core().chip.arch == 2201:
        sums = quantisation.narrowed_first(sums, high)
    scaled = quantisation.scale(sums, low)
    if dtype is int8:
        return cast(quantisation.to_byte(scaled, high), dtype)
    return cast(quantisation.to_half(scaled) if dtype is float16 else scaled, dtype)
