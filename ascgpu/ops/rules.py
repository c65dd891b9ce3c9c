"""Checks that operators make of their arguments. Each raises status 161002, and the table adds the name."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeVar

from ..errors import AclError
from ..status import Status

_T = TypeVar("_T")


class Unbroadcastable(AclError):
    """The table puts the arguments' own names and shapes in its place."""


def invalid(problem: str) -> AclError:
    return AclError(Status.ACLNN_ERR_PARAM_INVALID, problem)


def blamed(operator: str, error: AclError) -> AclError:
    """The error with the operator's name in front."""
    return AclError(error.code, f"{operator}: {error.message.removeprefix(f'{operator}: ')}")


def is_null(name: str) -> AclError:
    return AclError(Status.ACLNN_ERR_PARAM_NULLPTR, f"`{name}` is None")


def require(condition: object, problem: str) -> None:
    if not condition:
        raise invalid(problem)


def listing(choices: Iterable[object]) -> str:
    *others, last = (repr(each) if isinstance(each, str) else str(each) for each in choices)
    return f"{', '.join(others)} or {last}" if others else last


def one_of(name: str, value: _T, choices: Collection[_T]) -> _T:
    if value not in choices:
        raise invalid(f"`{name}` is {listing([value])}; it can be {listing(choices)}")
    return value


def at_least(name: str, value: float, low: float) -> None:
    require(value >= low, f"`{name}` is {value}, and must be at least {low}")


def has_shape(name: str, tensor: Any, *shapes: Sequence[int]) -> None:
    one_of(f"{name}.shape", list(tensor.shape), [list(shape) for shape in shapes])


def has_rank(name: str, tensor: Any, *ranks: int) -> None:
    require(tensor.ndim in ranks, f"`{name}` has {tensor.ndim} dimensions; it can have {listing(ranks)}")


def stretches_to(name: str, tensor: Any, shape: Sequence[int]) -> None:
    pairs = zip(reversed(tensor.shape), reversed(shape), strict=False)
    fits = tensor.ndim <= len(shape) and all(extent in (1, wanted) for extent, wanted in pairs)
    require(fits, f"`{name}` has shape {list(tensor.shape)}, and must broadcast to {list(shape)}")


def not_implemented(**arguments: object) -> None:
    """Refuse whichever of these optional arguments is given."""
    for name, value in arguments.items():
        require(value is None, f"`{name}` is not implemented, and must be None")


def axis(name: str, dim: int, rank: int) -> int:
    """A dimension counted from the front. A 0-d tensor takes 0 and -1, as if it had one."""
    rank = max(rank, 1)
    require(-rank <= dim < rank, f"`{name}` is {dim}, and must be from {-rank} to {rank - 1}")
    return dim % rank


def axes(name: str, dims: Iterable[int], rank: int) -> tuple[int, ...]:
    """Distinct dimensions of a tensor, in the order given. A 0-d tensor has none, whatever is named."""
    found = tuple(axis(name, dim, rank) for dim in dims)
    require(len(set(found)) == len(found), f"`{name}` is {list(dims)}, which names a dimension twice")
    return found if rank else ()


def broadcast_shapes(*shapes: tuple[int, ...]) -> tuple[int, ...]:
    result = [1] * max(map(len, shapes))
    for shape in shapes:
        for at, extent in enumerate(shape, len(result) - len(shape)):
            if extent != 1 and result[at] not in (1, extent):
                problem = (
                    f"the shapes {' and '.join(str(list(each)) for each in shapes if each)} do not broadcast"
                )
                raise Unbroadcastable(Status.ACLNN_ERR_PARAM_INVALID, problem)
            if extent != 1:
                result[at] = extent
    return tuple(result)
