"""What a `Matmul` has been told, and how that is cut into blocks."""

from __future__ import annotations

from typing import NamedTuple

from ...check.kinds import Severity
from ...check.require import require
from ...chips import BLOCK, KIB, SIDE
from ...ir.access import ZERO
from ...ir.arithmetic import minimum, where
from ...ir.builder import let
from ...ir.expr import Expr, known
from ..core import this_core
from ..define import round_up, wide, within
from ..instructions.types import per_block
from ..matmul_enums import IterateOrder, MatmulPolicy
from ..tensors import Tensor
from .matmul_config import MatmulConfig
from .matmul_matrices import NO, YES
from .matmul_tiling import UNSET, MatmulApiStaticTiling, TCubeTiling, layout_fields
from .matmul_types import Types

SUMS = 64 * KIB
"""How many sums a block can have: those of the largest L0C."""
LONGEST_SIDE = 2048
"""Of a base block: with the least depth, that fills L0A or L0B."""


class Sizes(NamedTuple):
    m: Expr = ZERO
    n: Expr = ZERO
    k: Expr = ZERO


class Original(NamedTuple):
    """The shapes of the whole matrices, which give the strides. A `c_n` of 0 stands for `n`."""

    m: Expr = ZERO
    n: Expr = ZERO
    a_k: Expr = ZERO
    b_k: Expr = ZERO
    c_n: Expr = ZERO


class Layout(NamedTuple):
    """The axes of a batch of matrices, each of which is `length` x `width`: B, S, N, G and D."""

    batch: Expr = ZERO
    length: Expr = ZERO
    heads: Expr = ZERO
    groups: Expr = ZERO
    width: Expr = ZERO


class Given(NamedTuple):
    """A tensor that may have been set. Until then it is an empty one in the same memory."""

    tensor: Tensor
    is_set: Expr = NO


class Factor(NamedTuple):
    """A or B: a tensor, or one number throughout."""

    tensor: Tensor
    number: Expr
    is_set: Expr = NO
    is_number: Expr = NO
    transposed: Expr = NO


class Job(NamedTuple):
    """It is never changed in place, so keeping one is taking a snapshot."""

    a: Factor
    b: Factor
    bias: Given
    sparse_index: Given
    scales: Given
    word: Expr = ZERO
    """The scale word, where there are no `scales`."""
    has_word: Expr = NO
    hf32: Expr = NO
    hf32_ties_away: Expr = NO
    original: Original = Original()
    single: Sizes = Sizes()
    base: Sizes = Sizes()
    across: Expr = NO
    """Whether consecutive blocks lie along N."""
    layouts: tuple[Layout, ...] = (Layout(),) * 3
    """Of A, B and C."""
    allows_bias: Expr = NO
    has_tiling: Expr = NO


def with_tiling(
    job: Job,
    tiling: TCubeTiling | MatmulApiStaticTiling,
    fixed: MatmulConfig | MatmulApiStaticTiling,
    types: Types,
) -> Job:
    """The job with a tiling's shapes, which must agree with those that were fixed at compile time."""
    config = fixed if isinstance(fixed, MatmulConfig) else fixed.cfg

    def field(name: str) -> Expr:
        given, settled = wide(getattr(tiling, name)), _settled(fixed, name)
        if settled <= 0:
            return given
        message = "The tiling's `{}` is {}, but the config fixes it at {}."
        require(given == settled, "param-range", lambda found: message.format(name, found, settled), given)
        return wide(settled)

    single, base = (Sizes(*(field(f"{kind}_{axis}") for axis in "mnk")) for kind in ("single_core", "base"))
    whole = zip(map(field, ("m", "n", "k_a", "k_b")), (*single, single.k), strict=True)
    original = Original(*(wide(where(size == UNSET, share, size)) for size, share in whole))
    across = let(field("iterate_order") == IterateOrder.ORDER_N.value)
    _check_base(base, types, LONGEST_SIDE // 2 if config.schedule_type else LONGEST_SIDE)
    if config.schedule_type:  # each step gives two base blocks, side by side on the slower axis
        across = YES if config.iterate_order == IterateOrder.ORDER_N else NO
        base = base._replace(m=wide(base.m * 2)) if across is YES else base._replace(n=wide(base.n * 2))
    layouts = tuple(Layout(*map(field, layout_fields(matrix))) for matrix in "abc")
    shaped = job._replace(original=original, single=single, base=base, across=across, layouts=layouts)
    return shaped._replace(allows_bias=let(field("is_bias") != 0), has_tiling=YES)


def _settled(fixed: MatmulConfig | MatmulApiStaticTiling, name: str) -> int:
    if isinstance(fixed, MatmulApiStaticTiling):
        return UNSET if name == "is_bias" else int(known(getattr(fixed, name)))
    if name.startswith("base_") and (fixed.do_basic_block or fixed.do_special_basic_block):
        return int(getattr(fixed, name.replace("base", "basic")))
    return (
        int(getattr(fixed, name))
        if fixed.do_special_basic_block and name.startswith("single_core")
        else UNSET
    )


def _check_base(base: Sizes, types: Types, longest: int) -> None:
    """Scratch memory is sized by these limits, so they hold at every check level."""
    for axis, side in zip("mnk", base, strict=True):
        within(f"base_{axis}", side, 1, 2 * LONGEST_SIDE if axis == "k" else longest, Severity.FATAL)
    rows, columns = (round_up(side, SIDE) for side in base[:2])
    row_bytes = base.k * BLOCK // per_block(types.a.dtype)
    _require_room("L0A", rows * row_bytes)
    _require_room("L0B", columns * row_bytes)
    _require_room("L0C", rows * columns * types.total.size)


def _require_room(memory: str, nbytes: Expr) -> None:
    size = min(this_core().chip.memories[memory], SUMS * 4)
    require(
        nbytes <= size,
        "buffer-capacity",
        lambda needed: f"The tiling's base block takes {needed} bytes of {memory}, which has {size}.",
        nbytes,
        severity=Severity.FATAL,
    )


class Block(NamedTuple):
    """A rectangle of a core's share of C, and the part of K that is summed into it."""

    row: Expr = ZERO
    column: Expr = ZERO
    first_k: Expr = ZERO
    rows: Expr = ZERO
    columns: Expr = ZERO
    depth: Expr = ZERO

    def is_wanted(self, policy: MatmulPolicy) -> Expr:
        if policy is MatmulPolicy.TrianUpperMatmulPolicy:
            return self.column + self.columns > self.row
        if policy is MatmulPolicy.TrianLowerMatmulPolicy:
            return self.row + self.rows > self.column
        return YES


class Grid(NamedTuple):
    """A shape, cut into blocks with positive sides. K is the fastest axis."""

    whole: Sizes
    sides: Sizes
    across: Expr

    @property
    def _counts(self) -> list[Expr]:
        pairs = zip(self.whole, self.sides, strict=True)
        return [wide(where(size > 0, (size + side - 1) // side, 0)) for size, side in pairs]

    @property
    def size(self) -> Expr:
        down, along, deep = self._counts
        return wide(down * along * deep)

    def block(self, number: Expr) -> Block:
        down, along, deep = self._counts
        place, fast = wide(number // deep), wide(where(self.across, along, down))
        inner, outer = wide(place % fast), wide(place // fast)
        indices = where(self.across, outer, inner), where(self.across, inner, outer), number % deep
        starts = [wide(index * side) for index, side in zip(indices, self.sides, strict=True)]
        lengths = zip(self.sides, self.whole, starts, strict=True)
        return Block(*starts, *(wide(minimum(side, size - start)) for side, size, start in lengths))
