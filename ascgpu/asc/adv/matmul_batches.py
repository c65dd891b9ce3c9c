"""Many products of one shape in a call."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

from ...check.kinds import Severity
from ...check.require import require
from ...dtypes import int4x2, uint32
from ...errors import CompileError
from ...ir.access import ONE, ZERO
from ...ir.arithmetic import maximum, minimum, where
from ...ir.builder import let
from ...ir.control import Junction, count
from ...ir.expr import Expr
from ..define import fit, forms, in_bytes, instruction, wide
from ..instructions.transfer import Axis, element_of, transfer
from ..matmul_enums import CubeFormat, IterateMode, LayoutMode
from ..signatures import Integer, is_bool
from ..status import no_effect
from ..tensors import LocalTensor, Tensor
from .matmul_engine import Inputs, require_one_block
from .matmul_job import Block
from .matmul_matrices import NO, Matrix
from .matmul_settings import Settings, truth

ALREADY_DONE = "the product is finished when the call that starts it returns"
_INTERLEAVED = (LayoutMode.BSNGD, LayoutMode.SBNGD)


class _Stack(NamedTuple):
    """Matrices that lie `stride` elements apart, in runs of `run` that lie `run_stride` apart."""

    first: Matrix
    stride: Expr
    run: Expr = ONE
    run_stride: Expr | None = None

    def member(self, number: Expr) -> Matrix:
        if self.run_stride is None:
            return self.first.moved(number * self.stride)
        return self.first.moved(number // self.run * self.run_stride + number % self.run * self.stride)


class _Batch(NamedTuple):
    """How many matrices each side has in one turn. The shorter side's are each used several times running."""

    a: Expr
    b: Expr
    products: Expr
    summed: Expr
    """How many consecutive products are added into one C."""

    @property
    def results(self) -> Expr:
        return wide(self.products // self.summed)


class Batches(Settings):
    def _stack(self, name: str, packed: Matrix, stride: Integer = 0) -> _Stack:
        kind, given = getattr(self.types, name), fit(f"matrix_stride_{name}", stride, uint32)
        if kind.layout not in _INTERLEAVED:
            return _Stack(packed, wide(where(given != 0, given, packed.size)))
        if kind.format is not CubeFormat.ND:
            raise CompileError(f"The layout {kind.layout.name} needs the format ND, not {kind.format.name}.")
        batch, length, heads, groups, width = self.job.layouts["abc".index(name)]
        step, run = wide(where(given != 0, given, width)), wide(heads * groups)
        if kind.layout is LayoutMode.SBNGD:
            return _Stack(packed._replace(pitch=wide(batch * run * width)), step)
        return _Stack(packed._replace(pitch=wide(run * width)), step, run, wide(length * run * width))

    def _results(self, tensor: Tensor, sequential: Expr = NO) -> _Stack:
        packed = self.engine.output(tensor, *self.job.single[:2])
        if self.types.c.layout in _INTERLEAVED:
            message = f"The layout {self.types.c.layout.name} cannot be written sequentially."
            require(~sequential, "param-range", message)
        return self._stack("c", packed)

    def _batch(self, batch_a: Integer, batch_b: Integer) -> _Batch:
        a, b = fit("batch_a", batch_a, uint32), fit("batch_b", batch_b, uint32)
        fewer, more, summed = wide(minimum(a, b)), wide(maximum(a, b)), ONE
        if self.types.c.layout is not LayoutMode.NORMAL:  # a C with no G axis takes the sum over it
            a_groups, b_groups, c_groups = (layout.groups for layout in self.job.layouts)
            groups = maximum(maximum(a_groups, b_groups), 1)
            summed = wide(where(c_groups == 1, minimum(groups, more), 1))
        require(
            (fewer > 0) & (more % fewer == 0) & (more % summed == 0),
            "param-range",
            lambda left, right: (
                f"The batches have {left} and {right} matrices; "
                "the longer must be a multiple of the shorter, and of a G axis that is summed over."
            ),
            *(a, b),
            severity=Severity.FATAL,
        )
        return _Batch(a, b, more, summed)

    def _run_batches(
        self,
        results: _Stack,
        turns: Expr,
        batch: _Batch,
        strides: tuple[Integer, Integer],
        partial_sum: Expr = NO,
        atomic: Expr = ZERO,
    ) -> None:
        job, engine, types = self.job, self.engine, self.types
        if types.a.layout is LayoutMode.NONE or types.a.layout is not types.b.layout:
            raise CompileError("For a batch, the MatmulTypes of A and B must have one layout, and not NONE.")
        if types.needs_scale or types.a.dtype is int4x2:
            raise CompileError("A batch can neither be quantised nor have 4-bit operands.")
        packed = engine.inputs(job, packed=True)
        left, right = self._stack("a", packed.a, strides[0]), self._stack("b", packed.b, strides[1])
        engine.check(job, Inputs(left.first, right.first), (turns * batch.a, turns * batch.b))
        total = wide(turns * batch.results)
        results.first.require_room(*job.single[:2], total)
        require_one_block(job, partial_sum, total)

        def inputs_of(product: Expr, result: Expr) -> Inputs:
            a = left.member(product // (batch.products // batch.a))
            b = right.member(product // (batch.products // batch.b))
            return Inputs(a, b, wide(result * job.single.n * int(self.config.is_bias_batch)))

        def one_block(result: Expr, block: Block) -> None:
            first = wide(result * batch.summed)
            adds = let(engine.start(job, inputs_of(first, result), block, partial_sum))

            def one_term(term: Expr, _: Junction) -> None:
                engine.multiply(job, inputs_of(first + term, result), block, adds | (term > 0))

            count(ZERO, batch.summed, ONE, one_term, "term")
            engine.deliver(job, block, results.member(result), (block.row, block.column), atomic)

        count(ZERO, total, ONE, lambda result, _: engine.each_block(job, NO, partial(one_block, result)))

    def _counted(
        self,
        tensor: Tensor,
        batch_a: Integer,
        batch_b: Integer,
        en_sequential_write: Integer,
        matrix_stride_a: Integer = 0,
        matrix_stride_b: Integer = 0,
        matrix_stride_c: Integer = 0,
        en_partial_sum: Integer = False,
        en_atomic: Integer = 0,
        sync: Integer = True,
        wait_iterate_batch: Integer | None = None,
    ) -> None:
        self._working(IterateMode.ITERATE_MODE_BATCH)
        results = self._results(
            self._destination(tensor), truth(en_sequential_write) & (tensor.where == "GM")
        )
        strides = matrix_stride_a, matrix_stride_b
        batch = self._batch(batch_a, batch_b)
        self._run_batches(results, ONE, batch, strides, truth(en_partial_sum), wide(en_atomic))

    def _preset(
        self,
        tensor: Tensor,
        en_partial_sum: Integer,
        en_atomic: Integer,
        en_sequential_write: Integer,
        matrix_stride_a: Integer = 0,
        matrix_stride_b: Integer = 0,
        matrix_stride_c: Integer = 0,
        sync: Integer = True,
    ) -> None:
        self._cube_only()
        strides = matrix_stride_a, matrix_stride_b, matrix_stride_c
        self._counted(tensor, *self.batches, en_sequential_write, *strides, en_partial_sum, en_atomic)

    _iterate_counted = forms("iterate_batch", "ALL", _counted, _preset)
    _iterate_preset = forms("iterate_batch", "ALL", _preset)

    def iterate_batch(self, *args: Any, **kwargs: Any) -> None:
        """`(tensor, batch_a, batch_b, en_sequential_write, ...)` multiplies that many matrices.

        `(tensor, en_partial_sum, en_atomic, en_sequential_write, ...)`, with a bool second, takes the
        numbers from `set_batch_num`. A stride counts elements between matrices; 0 leaves it to the layout.
        """
        second = args[1] if args[1:] else None
        (Batches._iterate_preset if is_bool(second) else Batches._iterate_counted)(self, *args, **kwargs)

    @instruction("S")
    def set_batch_num(self, batch_a: Integer, batch_b: Integer) -> None:
        self._cube_only()
        self.batches = wide(batch_a), wide(batch_b)

    @instruction("ALL")
    def iterate_n_batch(
        self,
        batch_loop: Integer,
        batch_a: Integer,
        batch_b: Integer,
        en_sequential_write: Integer,
        matrix_stride_a: Integer = 0,
        matrix_stride_b: Integer = 0,
        matrix_stride_c: Integer = 0,
        sync: Integer = True,
        wait_iterate_batch: Integer = False,
    ) -> None:
        """`batch_loop` batches, one after another, into the workspace."""
        self._needs("is_n_batch")
        self._working(IterateMode.ITERATE_MODE_N_BATCH)
        results, batch = (
            self._results(self._workspace(), truth(en_sequential_write)),
            self._batch(batch_a, batch_b),
        )
        turns = fit("batch_loop", batch_loop, uint32)
        self._run_batches(results, turns, batch, (matrix_stride_a, matrix_stride_b))
        self.batches, self.cached = (batch.a, batch.b), ZERO

    def _next_results(self, batch_a: Integer | None, batch_b: Integer | None) -> tuple[_Stack, Expr]:
        """The next batch in the workspace, and its length."""
        self._working(IterateMode.ITERATE_MODE_N_BATCH)
        given = zip((batch_a, batch_b), self.batches, strict=True)
        length = self._batch(*(last if new is None else new for new, last in given)).results
        results = self._results(self._workspace())
        first, self.cached = results.member(self.cached), wide(self.cached + length)
        return results._replace(first=first), length

    def _batch_in_place(
        self, batch_a: Integer, batch_b: Integer, en_sequential_write: Integer = False, sync: Integer = True
    ) -> Tensor:
        """The next batch of `iterate_n_batch`, where it lies in the workspace."""
        first = self._next_results(batch_a, batch_b)[0].first
        return first.tensor[first.first]

    def _batch_copied(
        self,
        tensor: LocalTensor,
        batch_a: Integer | None = None,
        batch_b: Integer | None = None,
        en_sequential_write: Integer = False,
        sync: Integer = True,
    ) -> None:
        """With a tensor, its matrices are copied there, one after another."""
        (first, stride, *_), length = self._next_results(batch_a, batch_b)
        packed = self.engine.output(self._destination(tensor), *self.job.single[:2])
        axes = (
            Axis(length, packed.size, stride),
            Axis(packed.lines, packed.pitch, first.pitch),
            Axis(packed.pitch),
        )
        transfer(
            tensor, first.tensor, *axes, unit=element_of(tensor), src_at=in_bytes(first.first, tensor.dtype)
        )

    get_batch_tensor_c = forms("get_batch_tensor_c", "ALL", _batch_in_place, _batch_copied)

    @no_effect(ALREADY_DONE)
    @instruction("ALL")
    def wait_iterate_batch(self) -> None:
        pass
