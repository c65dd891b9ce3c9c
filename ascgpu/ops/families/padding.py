"""Adding a border. Amounts are before and after, from the last dimension on; a negative one cuts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from .. import rules, xp
from ..lazy.strides import replaced
from ..lazy.tensor import Tensor
from ..parameters import Ints, Value
from ..table import Typing, operator
from .scalars import require_storable
from .shapes import EVERY_TYPE


def _borders(name: str, amounts: Sequence[int], x: Tensor) -> Iterator[tuple[int, int, int]]:
    """Each axis with its two amounts."""
    for at, (before, after) in enumerate(zip(amounts[::2], amounts[1::2], strict=True), 1):
        problem = f"`{name}` is {list(amounts)}, which cuts more than there is of shape {list(x.shape)}"
        rules.require(before + x.shape[-at] + after >= 0, problem)
        yield x.ndim - at, before, after


@operator("ConstantPadNd", EVERY_TYPE, Typing.SAME)
def constant_pad_nd(self: Tensor, pad: Ints, value: Value = 0) -> Tensor:
    """`self` with a border of `value`. `pad` is before and after for each dimension, from the last."""
    rules.one_of("len(pad)", len(pad), range(0, 2 * self.ndim + 1, 2))
    require_storable("value", value, self.dtype)
    padded = self
    for border in _borders("pad", pad, self):
        padded = xp.pad(padded, *border, value)
    return padded


def _extended(x: Tensor, padding: Sequence[int], border: Callable[[Tensor, int, int], Tensor]) -> Tensor:
    """`border` gives so many elements along an axis to go before an image."""
    rules.has_rank("self", x, 3, 4)
    rules.one_of("len(padding)", len(padding), [4])
    rules.require(all(x.shape[-2:]), f"`self` has shape {list(x.shape)}, and its images must not be empty")
    for axis, before, after in list(_borders("padding", padding, x)):
        first, last = border(x, axis, max(before, 0)), border(xp.flip(x, axis), axis, max(after, 0))
        x = xp.pad(xp.concat([first, x, xp.flip(last, axis)], axis), axis, min(before, 0), min(after, 0))
    return x


def _mirrored(x: Tensor, axis: int, count: int) -> Tensor:
    problem = f"`padding` holds {count}, which must be less than its dimension's length, {x.shape[axis]}"
    rules.require(count < x.shape[axis], problem)
    return xp.narrow(x, axis, slice(count, 0, -1))


def _repeated(x: Tensor, axis: int, count: int) -> Tensor:
    return xp.broadcast_to(xp.narrow(x, axis, slice(1)), replaced(x.shape, axis, count))


@operator("ReflectionPad2d", EVERY_TYPE, Typing.SAME)
def reflection_pad2d(self: Tensor, padding: Ints) -> Tensor:
    """Images with borders (left, right, top, bottom) that mirror them about their edge pixels."""
    return _extended(self, padding, _mirrored)


@operator("ReplicationPad2d", EVERY_TYPE, Typing.SAME)
def replication_pad2d(self: Tensor, padding: Ints) -> Tensor:
    """Images with borders (left, right, top, bottom) that repeat their edge pixels."""
    return _extended(self, padding, _repeated)
