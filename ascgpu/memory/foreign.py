"""PyTorch's tensors as NumPy's or CuPy's arrays over the same memory, and back. PyTorch is never imported."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..drivers import cuda, home_of
from ..dtypes import bfloat16
from ..errors import type_name

_PLAIN = frozenset({np.ndarray, int, float, bool})


def _torch(value: Any) -> Any:
    torch = sys.modules.get("torch")
    return torch if torch and isinstance(value, torch.Tensor) else None


def borrow(name: str, value: Any) -> Any:
    if isinstance(value, np.ma.MaskedArray if "numpy.ma" in sys.modules else ()):
        raise TypeError(f"`{name}` is a masked array, whose mask would be lost; fill it first")
    if isinstance(value, np.generic):
        return np.broadcast_to(value, ())  # which is read-only, as the scalar is
    if isinstance(value, np.ndarray):
        return np.asarray(value)
    if home_of(value):
        return value
    if not (torch := _torch(value)):
        raise TypeError(f"`{name}` must be a NumPy, CuPy or PyTorch array, not {type_name(value)}")
    tensor = value.detach()
    if tensor.is_conj() or tensor.is_neg():
        raise TypeError(
            f"`{name}` is a lazily conjugated or negated view; call resolve_conj() or resolve_neg()"
        )
    if tensor.is_cuda:
        driver = cuda(tensor.device.index)
        with driver.using(driver.default_stream()):  # PyTorch refuses a per-thread stream
            return driver.xp.from_dlpack(tensor)  # which has CuPy's stream wait for PyTorch's
    if tensor.dtype is torch.bfloat16:
        return tensor.view(torch.int16).numpy().view(bfloat16.numpy)
    return tensor.numpy()


def borrow_tensors(names: Sequence[str], values: Sequence[Any]) -> Sequence[Any]:
    """The values with PyTorch's tensors borrowed; the very same sequence if it has none."""
    if "torch" not in sys.modules or _PLAIN.issuperset(map(type, values)) or not any(map(_torch, values)):
        return values
    return [borrow(name, each) if _torch(each) else each for name, each in zip(names, values, strict=True)]


def like(model: Any, array: Any) -> Any:
    """An array as the kind that `model` is."""
    if not (torch := _torch(model)):
        return array
    if not isinstance(array, np.ndarray):
        with array.device:
            return torch.from_dlpack(array)  # which has PyTorch's stream wait for CuPy's
    if array.dtype.name == bfloat16.name:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def read(theirs: Any, array: Any) -> None:
    """Keep the owner of a borrowed array from changing or reusing it before queued work has read it."""
    if _torch(theirs) and theirs.is_cuda:
        like(theirs, array)


def written(theirs: Any, array: Any) -> None:
    """Let the owner of a borrowed array know that it has changed."""
    if torch := _torch(theirs):
        like(theirs, array)
        if not theirs.is_inference():
            torch.autograd.graph.increment_version(theirs)
