"""The host and CUDA behind one narrow interface. Nothing else touches a compiler or a device."""

from __future__ import annotations

import ctypes
import sys
from functools import cache
from importlib.util import find_spec

import numpy as np

from ..errors import BackendError
from .host import HostDriver
from .interface import ABORT, Buffer, Compiler, Driver

__all__ = ["ABORT", "HOST", "Buffer", "Compiler", "Driver", "cuda", "home_of"]

HOST = HostDriver()


@cache
def cuda() -> Driver:
    """The CUDA driver. It raises `BackendError` where there is no CuPy or no GPU."""
    if "cupy" not in sys.modules and find_spec("cupy"):
        try:  # importing CuPy only to learn this would take several times as long as the rest of start-up
            ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
        except OSError:
            raise BackendError(
                "CuPy is installed, but no NVIDIA driver is; install one to use a GPU"
            ) from None
    from .cuda_device import CudaDriver

    return CudaDriver()


def home_of(array: object) -> Driver | None:
    """The driver in whose memory an array lives; None for anything that is not an array."""
    if isinstance(array, np.ndarray):
        return HOST
    cupy = sys.modules.get("cupy")
    return cuda() if cupy and isinstance(array, cupy.ndarray) else None
