"""The host and CUDA behind one narrow interface. Nothing else touches a compiler or a device."""

from __future__ import annotations

import ctypes
import sys
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np

from ..errors import BackendError
from .host import HostDriver
from .interface import ABORT, Buffer, Compiler, Driver, Rows

if TYPE_CHECKING:
    from .cuda_device import Gpus

__all__ = ["ABORT", "HOST", "Buffer", "Compiler", "Driver", "Rows", "cuda", "gpus", "home_of"]

HOST = HostDriver()


@cache
def gpus() -> Gpus | str:
    """The CUDA devices, or the reason why there are none."""
    if "cupy" not in sys.modules and find_spec("cupy"):
        try:  # importing CuPy only to learn this would take several times as long as the rest of start-up
            ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
        except OSError:
            return "CuPy is installed, but no NVIDIA driver is; install one to use a GPU"
    from .cuda_device import Gpus

    try:
        return Gpus()
    except BackendError as error:
        return str(error)


def cuda(device: int | None = None) -> Driver:
    """The driver of a GPU, by default CuPy's current one. It raises `BackendError` where there is none."""
    found = gpus()
    if isinstance(found, str):
        raise BackendError(found)
    return found.driver(found.current() if device is None else device)


def home_of(array: object) -> Driver | None:
    """The driver in whose memory an array lives; None for anything that is not an array."""
    if isinstance(array, np.ndarray):
        return HOST
    cupy = sys.modules.get("cupy")
    return cuda(array.data.device_id) if cupy and isinstance(array, cupy.ndarray) else None
