"""Custom operators: `@asc.jit` kernels, and the selectors that choose and size one for each call."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ...errors import AclError, type_name
from ...runtime.selection import current_backend
from ...status import Status
from .. import session
from ..arguments import Handle, device_bytes, each_of, integer, invalid, live, member, text
from ..constants import aclopEngineType
from .attributes import aclopAttr
from .descriptions import aclTensorDesc, bytes_of
from .execution import Operand
from .models import MODELS, Model, described, signature_of

__all__ = [
    "aclopCreateKernel",
    "aclopRegisterCompileFunc",
    "aclopSetKernelArgs",
    "aclopSetKernelWorkspaceSizes",
    "aclopUnregisterCompileFunc",
    "aclopUpdateParams",
]


@dataclass(eq=False)
class _Kernel:
    function: Any
    release: Callable[[], object] = lambda: None


_kernels: dict[tuple[str, str], _Kernel] = {}
_selectors: dict[str, Callable[..., Any]] = {}


def _release_all() -> None:
    _selectors.clear()
    while _kernels:
        _kernels.popitem()[1].release()


session.AT_FINALIZE.append(_release_all)


@dataclass(eq=False)
class aclopKernelDesc(Handle):
    """What a selector fills in. It lasts for that one call."""

    kernel_id: str | None = None
    blocks: int = 1
    tiling: bytes = b""
    workspaces: tuple[int, ...] = ()

    def launch(self, kernel: Any, inputs: list[Operand], outputs: list[Operand], stream: Any) -> None:
        """A kernel gets typed pointers to its inputs and outputs, then uint8 workspaces and tiling."""
        driver = current_backend().driver
        try:
            workspaces = [driver.allocate(size).array for size in self.workspaces]
        except (MemoryError, ValueError):  # NumPy gives the second for a size that no machine has
            problem = f"there is no room for workspaces of {list(self.workspaces)} bytes"
            raise AclError(Status.ACL_ERROR_BAD_ALLOC, problem) from None
        tiling = [np.frombuffer(self.tiling, np.uint8).copy()] if self.tiling else []
        pointers = [
            *(_pointer(each, each.is_from_host) for each in inputs),
            *(_pointer(each, False) for each in outputs),
        ]
        try:
            kernel.as_operator(self.blocks, stream)(*pointers, *workspaces, *tiling)
        except (TypeError, ValueError) as error:
            raise invalid(f"{error}; a kernel is given its inputs, outputs, workspaces and tiling") from None


def _pointer(operand: Operand, from_host: bool) -> Any:
    from ...asc.pointers import GlobalAddress

    spec = operand.spec
    if spec.is_absent:
        return None
    if from_host:
        return np.frombuffer(operand.content(), spec.dtype.numpy).copy()
    if spec.nbytes:
        device_bytes(operand.name, operand.address() or 0, spec.nbytes, Status.ACL_ERROR_INVALID_PARAM)
    return GlobalAddress(operand.address(), spec.dtype)


def aclopCreateKernel(
    opType: str,
    kernelId: str,
    kernelName: str,
    binData: Any,
    enginetype: int,
    deallocator: Callable[[Any], object] | None,
) -> None:
    """`binData` is an `@asc.jit` kernel. The deallocator is given it at `aclFinalize`, or else at exit."""
    from ...asc.kernel import JitFunction

    key = text("opType", opType), text("kernelId", kernelId)
    member("enginetype", enginetype, aclopEngineType)
    if not isinstance(binData, JitFunction):
        raise invalid(
            f"`binData` must be an @asc.jit kernel, not {type_name(binData)}: machine code cannot run here"
        )
    if kernelName != binData.__name__:
        raise invalid(f"`kernelName` is {kernelName!r}, and the kernel's name is {binData.__name__!r}")
    if deallocator is not None and not callable(deallocator):
        raise invalid(f"`deallocator` must be a function or None, not {type_name(deallocator)}")
    kernel = _Kernel(binData)
    if _kernels.setdefault(key, kernel) is not kernel:
        raise AclError(
            Status.ACL_ERROR_KERNEL_ALREADY_REGISTERED, f"{opType} has a kernel {kernelId!r} already"
        )
    if deallocator:
        kernel.release = weakref.finalize(kernel, deallocator, binData)


def aclopRegisterCompileFunc(opType: str, func: Callable[..., Any]) -> None:
    """The selector is called as `func(inputDesc, outputDesc, attr, kernelDesc)`, and may return a status."""
    if not callable(func):
        raise invalid(f"`func` must be a function, not {type_name(func)}")
    with MODELS.lock:
        if text("opType", opType) in _selectors:
            raise AclError(
                Status.ACL_ERROR_BIN_SELECTOR_ALREADY_REGISTERED, f"{opType} has a selector already"
            )
        _selectors[opType] = func


def _selector(opType: str) -> Callable[..., Any]:
    if text("opType", opType) not in _selectors:
        problem = f"{opType} has no selector; call aclopRegisterCompileFunc"
        raise AclError(Status.ACL_ERROR_BIN_SELECTOR_NOT_REGISTERED, problem)
    return _selectors[opType]


def aclopUnregisterCompileFunc(opType: str) -> None:
    """What the selector has chosen stays in the cache."""
    with MODELS.lock:
        _selector(opType)
        del _selectors[opType]


def aclopSetKernelArgs(
    kernelDesc: aclopKernelDesc, kernelId: str, blockDim: int, args: Any, argSize: int | None = None
) -> None:
    """`args` is the tiling: any host array or buffer, which is copied now, or None."""
    from ...asc.kernel import MAX_BLOCKS

    desc, tiling = (
        live("kernelDesc", kernelDesc, aclopKernelDesc),
        b"" if args is None else bytes_of("args", args, argSize),
    )
    if integer("blockDim", blockDim, 1) > MAX_BLOCKS:
        raise invalid(f"`blockDim` is {blockDim}, and must be from 1 to {MAX_BLOCKS}")
    desc.kernel_id, desc.blocks, desc.tiling = text("kernelId", kernelId), int(blockDim), tiling


def aclopSetKernelWorkspaceSizes(kernelDesc: aclopKernelDesc, workspaceSizes: Iterable[int]) -> None:
    live("kernelDesc", kernelDesc, aclopKernelDesc).workspaces = each_of(
        "workspaceSizes", workspaceSizes, integer
    )


def aclopUpdateParams(
    opType: str,
    inputDesc: Iterable[aclTensorDesc],
    outputDesc: Iterable[aclTensorDesc],
    attr: aclopAttr | None,
) -> None:
    """Run the selector, and make its choice the model for exactly these descriptions."""
    inputs, outputs, chosen = (
        described("inputDesc", inputDesc),
        described("outputDesc", outputDesc),
        aclopKernelDesc(),
    )
    call = signature_of(opType, inputs, outputs, attr)
    if not call.is_static:
        raise AclError(Status.ACL_ERROR_OP_UNSUPPORTED_DYNAMIC, "a selector needs every dim to be known")
    try:
        status = _selector(opType)(list(inputs), list(outputs), attr, chosen)
    finally:
        chosen.destroyed = True
    if isinstance(status, int | np.integer) and status:
        raise AclError(int(status), f"the selector of {opType} failed")
    kernel = _kernels.get((opType, chosen.kernel_id or ""))
    if kernel is None:
        choice = (
            f"chose {chosen.kernel_id!r}, which aclopCreateKernel has not registered"
            if chosen.kernel_id
            else "did not call aclopSetKernelArgs"
        )
        raise AclError(Status.ACL_ERROR_KERNEL_NOT_FOUND, f"the selector of {opType} {choice}")
    MODELS.remember(Model(call, "aclopUpdateParams", partial(chosen.launch, kernel.function)))
