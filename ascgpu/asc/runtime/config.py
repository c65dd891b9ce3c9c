"""Choosing the chip, as PyAsc does."""

from __future__ import annotations

import enum
import operator
import os

from ... import chips, config
from ...runtime import contexts
from ..enums import KernelType

__all__ = ["Backend", "KernelType", "Platform", "set_platform"]


class Backend(enum.Enum):
    """Both are simulated."""

    Model = "Model"
    NPU = "NPU"


Platform = enum.Enum("Platform", {chip.name.replace("-", "_"): chip.name for chip in chips.CHIPS})  # type: ignore[misc]


class Chosen:
    backend = Backend.Model


def set_device(device_id: int) -> None:
    contexts.set_device(contexts.existing_device("device_id", operator.index(device_id)), counted=False)


def set_platform(
    backend: Backend | str,
    soc_version: Platform | str | None = None,
    device_id: int | None = None,
    check: bool = True,
) -> None:
    """Simulate a chip from now on. Without one it is what ASCGPU_CHIP names, or else Ascend910B1."""
    backend, name = Backend(backend), soc_version.value if isinstance(soc_version, Platform) else soc_version
    if device_id is not None:
        set_device(device_id)
    config.configure(chip=name or os.environ.get("ASCGPU_CHIP", "").strip() or "Ascend910B1")
    Chosen.backend = backend
