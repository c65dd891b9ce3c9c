"""The vector mask register, and its mode."""

from __future__ import annotations

from collections.abc import Sequence

from ...check.kinds import Severity
from ...check.require import require
from ...dtypes import bool_, int32, uint64
from ...errors import CompileError, Location
from ...ir.arithmetic import any_of, cast, const, where
from ...ir.builder import current, let, stateful
from ...ir.expr import Expr, known
from ..core import CoreState, this_core
from ..define import wide
from ..marks import Places
from ..signatures import Integer

Mask = Integer | Sequence[Integer]
"""How many elements of each repeat are active, or a bit for each of them as [low word, high word]."""
_ALL = const(-1, uint64)


def _has_returned(place: Location) -> bool:
    """Whether the call of the function that a place lies in is over."""
    here: Location | None = current().location
    while here and here.caller != place.caller:
        here = here.caller
    return here is None


@stateful
class VectorMask(CoreState):
    """The mask register. In counter mode its low word is a number of elements."""

    counter_mode: Expr
    setter: Expr
    """Which `set_mask_count` came last."""
    has_served: Expr
    """Whether the function that called it has used the mode too."""
    low: Expr
    high: Expr

    def __init__(self) -> None:
        self.setters, self.setter = Places(), const(0, int32)
        self.has_served = const(False, bool_)
        self.initialise()

    def initialise(self) -> None:
        self.counter_mode = const(False, bool_)
        self.reset()

    def start_counting(self) -> None:
        self.counter_mode, self.setter = const(True, bool_), const(self.setters.here(), int32)
        self.has_served = const(False, bool_)

    def at_exit(self) -> None:
        if this_core().side == "cube":
            return  # it passes over the vector instructions that end the mode
        message = "Counter mode is still on when the kernel ends; call set_mask_norm after its last use."
        for number in self.setters.revisit():
            is_over = ~self.counter_mode | (self.setter != number)
            require(is_over, "mask-state-leak", message, severity=Severity.WARNING)

    def leading(self, per_repeat: int) -> int | None:
        """How many elements are active, if the mask is known to be just the first so many."""
        if known(self.low) is None or known(self.high) is None:
            return None
        number = (known(self.high) << 64 | known(self.low)) & ((1 << per_repeat) - 1)
        return int(number.bit_length()) if number & (number + 1) == 0 else None

    def reset(self) -> None:
        self.low = self.high = _ALL

    def set(self, mask: Mask) -> None:
        if isinstance(mask, Sequence):
            if len(mask) not in (1, 2):
                raise CompileError(f"A bit mask is a list of one or two words, not {len(mask)}.")
            self.low, self.high = (let(cast(word, uint64), "mask") for word in (*mask, 0)[:2])
            return
        number = cast(mask, uint64)
        self.low = let(where(self.counter_mode, number, (1 << number) - 1), "mask")
        self.high = let(where(self.counter_mode | (number <= 64), 0, (1 << (number - 64)) - 1), "mask")

    def prepare(self, mask: Mask, repeats: Integer, is_set_mask: bool) -> None:
        """Before an instruction that goes by the mask."""
        if is_set_mask:
            self.set(mask)
        if known(self.counter_mode) is False:
            return
        setters = self.setters.numbers.items()
        is_inherited = any_of(*(self.setter == each for place, each in setters if _has_returned(place)))
        if is_set_mask:
            self._require_count(isinstance(mask, Sequence), wide(repeats), is_inherited & self.has_served)
        self.has_served = let(self.has_served | ~is_inherited, "has_served")

    def _require_count(self, is_bits: bool, repeats: Expr, is_left: Expr) -> None:
        """Counter mode reads an instruction's own mask as a count, which the call must have meant.

        It has not if no count could look like that, nor if it gives bits or repeats and the mode `is_left`
        over from the work of a function that has returned.
        """
        setters = self.setters.numbers
        is_no_count = ((self.high != 0) | (self.low > this_core().memories["UB"].size)) & is_bits

        def explain(setter: int) -> str:
            source = "".join(f", from line {at.lineno}" for at, each in setters.items() if each == setter)
            return (
                f"Counter mode is still on{source}, so `mask` would be read as a number of elements "
                "and the repeats ignored; call set_mask_norm first."
            )

        is_misread = is_no_count | (is_left & ((repeats > 1) | is_bits))
        require(~(self.counter_mode & is_misread), "mask-state-leak", explain, self.setter)
