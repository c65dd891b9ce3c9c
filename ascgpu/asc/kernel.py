"""`@asc.jit`, and launching."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, partial
from typing import Any, overload

from .. import chips, config, progress
from ..backends.interface import Backend
from ..errors import CompileError, KernelError, type_name
from ..memory import foreign
from ..memory.space import GLOBAL_MEMORY
from ..runtime.contexts import stream_for_launch
from ..runtime.faults import user_site
from ..runtime.selection import backend_named
from .assembly import Assembler, Options
from .compiled import CompiledKernel
from .enums import KernelType
from .frontend.function import DeviceFunction
from .frontend.outside import Dependencies
from .parameters import Kind, Parameters, kind_of, require_as_annotated
from .passing import identities

MAX_BLOCKS = 65535
_Target = tuple[Backend, str, str, bool]
"""A backend, a chip, a check level, and whether a profile is open."""
_IGNORED_OPTIONS = (
    *("opt_level", "always_compile", "auto_sync_log", "verify_sync", "bisheng_options", "debug", "strip_loc"),
    *("print_ir_before_all", "run_passes", "capture_exceptions", "ir_multithreading"),
)
"""They steer the chip's own compiler, and change no result."""


class JitFunction(DeviceFunction):
    """Launch it as `kernel[blocks](...)` or `kernel[blocks, stream](...)`, or call it from another."""

    def __init__(self, function: Callable[..., Any], options: Options) -> None:
        super().__init__(function)
        self._options = options
        self._compiled: dict[Hashable, CompiledKernel] = {}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise TypeError(f"say how many blocks to launch, as in `{self.__name__}[8](...)`")

    def __getitem__(self, launch: Any) -> Callable[..., None]:
        blocks, stream = launch if isinstance(launch, tuple) and len(launch) == 2 else (launch, None)
        try:
            blocks = operator.index(blocks)
        except TypeError:
            raise TypeError(f"the number of blocks must be an int, not {type_name(blocks)}") from None
        if not 1 <= blocks <= MAX_BLOCKS:
            raise ValueError(f"the number of blocks is {blocks}, and must be from 1 to {MAX_BLOCKS}")
        return partial(self._launch, blocks, stream, False)

    def as_operator(self, blocks: int, stream: object) -> Callable[..., None]:
        """A launch whose arrays are the runtime's own, so that a device would not have the host wait."""
        return partial(self._launch, blocks, stream, True)

    @cached_property
    def _names(self) -> tuple[str, ...]:
        plain = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
        if any(each.kind not in plain for each in self.signature.parameters.values()):
            message = "A kernel that is launched cannot have `*args`, `**kwargs` or `/`."
            raise CompileError(message, self.source.locate(self.source.tree))
        return tuple(self.signature.parameters)

    @cached_property
    def _positional(self) -> int | None:
        """How many parameters it has, if they can all be given by position."""
        return len(self._names) if len(self._names) == self.function.__code__.co_argcount else None

    def _values(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Sequence[Any]:
        try:
            bound = self.signature.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{self.__name__}: {error}") from None
        bound.apply_defaults()
        return [bound.arguments[name] for name in self._names]

    def _launch(self, blocks: int, stream: object, is_operator: bool, /, *args: Any, **kwargs: Any) -> None:
        try:
            is_plain = not kwargs and len(args) == self._positional
            self._run(blocks, stream, is_operator, args if is_plain else self._values(args, kwargs))
        except (CompileError, KernelError) as error:
            # It names its own lines, which the package's frames would bury.
            raise error.with_traceback(None) from None

    def _run(self, blocks: int, stream: object, is_operator: bool, given: Sequence[Any]) -> None:
        settings, queue = config.requested(), stream_for_launch(stream)
        backend, values = backend_named(settings.backend), foreign.borrow_tensors(self._names, given)
        target = backend, settings.chip, settings.check, bool(config.profiles)
        line, site = queue.timeline if queue else None, user_site(2)
        calls, key = GLOBAL_MEMORY.calls, (self, blocks, line, target, *identities(values))
        known = calls.get(key)
        if known and not known.kernel.dependencies.unchanged():
            known = None
        compiled = known.kernel if known else self._compiled_for(values, target)

        def run(handle: object) -> None:
            # Memory may have been freed while this waited for its stream.
            call = known if known and calls is GLOBAL_MEMORY.calls else compiled.bind(blocks, values)
            compiled.issue(call, line, site, is_operator)
            compiled.launch(call, handle)
            if not known and compiled.can_repeat(call):
                calls.keep(key, call)

        if queue is None:
            run(None)
        elif queue.held and compiled.takes_only_addresses(values):
            compiled.issue(compiled.bind(blocks, values), line, site, is_operator)
            # It is bound again when it starts, by when its memory may have been freed.
            queue.submit(
                backend.driver, lambda handle: compiled.launch(compiled.bind(blocks, values), handle)
            )
        else:  # the caller may read or change its arrays as soon as this returns
            queue.run_now(backend.driver, run)
        if values is not given:
            for number in compiled.written:
                foreign.written(given[number], values[number])

    def _compiled_for(self, values: Sequence[Any], target: _Target) -> CompiledKernel:
        constants = self.constants
        kinds = [
            kind_of(name, value, name in constants) for name, value in zip(self._names, values, strict=True)
        ]
        compiled = self._compiled.get(key := (target, *kinds))
        if compiled is None or not compiled.dependencies.unchanged():
            compile_it = progress.shown(f"compiling {self.__name__}", self._compile)
            compiled = self._compiled[key] = compile_it(kinds, values, target)
        return compiled

    def _compile(self, kinds: Sequence[Kind], values: Sequence[Any], target: _Target) -> CompiledKernel:
        backend, chip, check, profiling = target
        for parameter, kind in zip(self.signature.parameters.values(), kinds, strict=True):
            require_as_annotated(parameter, kind)
        parameters, dependencies = Parameters(self._names, kinds), Dependencies()
        with dependencies.recording():
            assembler = Assembler(self, parameters, values, chips.BY_NAME[chip])
            assembled = assembler.assemble(self._options, check, profiling)
        return CompiledKernel(assembled, parameters, dependencies, backend, check)


@overload
def jit(function: Callable[..., Any], /) -> JitFunction: ...
@overload
def jit(**options: Any) -> Callable[[Callable[..., Any]], JitFunction]: ...


def jit(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Mark a kernel, or a function that kernels call. Its instructions decide its default `kernel_type`."""
    cube_only = options.pop("matmul_cube_only", False)
    kernel_type = options.pop("kernel_type", KernelType.AIC_ONLY if cube_only else None)
    if not isinstance(kernel_type, KernelType | None):
        raise TypeError(f"`kernel_type` must be an asc.KernelType, not {type_name(kernel_type)}")
    chosen = Options(
        kernel_type,
        options.pop("auto_sync", None) in (None, True),
        options.pop("insert_sync", None),
        bool(options.pop("dead_writes", False)),
    )
    for name in options:
        if name not in _IGNORED_OPTIONS:
            raise TypeError(f"the jit option `{name}` is not implemented")
    mark = partial(JitFunction, options=chosen)
    return mark if function is None else mark(function)
