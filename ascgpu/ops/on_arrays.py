"""An operator as a function on NumPy, CuPy and PyTorch arrays."""

from __future__ import annotations

from collections.abc import Callable
from inspect import Parameter as Declared
from itertools import combinations
from typing import Any, Literal

import numpy as np

from .. import dtypes
from ..backends.interface import Backend
from ..drivers import HOST, Driver, home_of
from ..drivers.libraries import Layout
from ..errors import AclError, type_name
from ..memory import foreign
from ..memory.arrays import assign, flat_copy, is_aligned, is_writable, move
from ..runtime.selection import current_backend
from .overlap import require_apart
from .parameters import Kind, Parameter
from .plans import PLANS, Plan, remember
from .rules import blamed, invalid
from .table import Operator, operators
from .tracing import SKIPPED, Slot, require_distinct

_SIMPLE = frozenset({int, float, bool, str, type(None)})


def heading(operator: Operator, spell: Callable[[Parameter], str], out: str) -> str:
    """The parameter list of an operator's array function."""
    positional = [spell(each) for each in operator.parameters if not each.from_output]
    keywords = [spell(each) for each in operator.parameters if each.from_output]
    keywords += [out] * bool(operator.separate_outputs)
    return ", ".join([*positional, *["*"] * bool(keywords), *keywords])


def array_function(operator: Operator) -> Callable[..., Any]:
    """It is compiled with the operator's own parameters, so that Python binds the arguments."""
    defaults = {each.name: each.default for each in operator.parameters if each.default is not Declared.empty}
    parameters = heading(
        operator, lambda each: each.name + f"=_defaults[{each.name!r}]" * (each.name in defaults), "out=None"
    )
    names, out = (
        ", ".join(each.name for each in operator.parameters),
        "out" if operator.separate_outputs else None,
    )
    scope: dict[str, Any] = {"_defaults": defaults, "_call": _Caller(operator), "__name__": __package__}
    exec(f"def {operator.python_name}({parameters}): return _call([{names}], {out})", scope)
    function: Callable[..., Any] = scope[operator.python_name]
    function.__doc__ = operator.function.__doc__
    return function


class _Caller:
    def __init__(self, operator: Operator) -> None:
        self.operator, parameters = operator, list(enumerate(operator.parameters))
        self.tensors = [(at, each) for at, each in parameters if each.holds_tensors]
        self.others = [(at, each) for at, each in parameters if not each.holds_tensors]
        places = {each.name: at for at, each in parameters}
        self.into = [places.get(each.name) for each in operator.outputs]
        """For each output, the argument that it is written into."""
        self.separate = [at for at, argument in enumerate(self.into) if argument is None]
        self.returned = self.separate or range(len(self.into))

    def __call__(self, values: list[Any], out: Any) -> Any:
        try:
            return self._call(values, out, current_backend())
        except AclError as error:
            raise blamed(self.operator.name, error) from None
        except TypeError as error:
            given_a_number = any(isinstance(values[at], int | float) for at, _ in self.tensors)
            if sibling := operators().get(
                ("{}s" if given_a_number else "Reduce{}").format(self.operator.name)
            ):
                error.add_note(f"Did you mean `ops.{sibling.python_name}`?")
            raise

    def _call(self, values: list[Any], out: Any, backend: Backend) -> Any:
        arrays = _Arrays(backend.driver, [self, backend])
        for at, parameter in self.tensors:
            bring = arrays.bring if parameter.kind is Kind.TENSOR else arrays.bring_all
            values[at] = bring(parameter.name, values[at])
        addresses = list(map(backend.driver.address, arrays.brought))
        for at, parameter in self.others:
            if type(values[at]) not in _SIMPLE:
                values[at] = parameter.plain(values[at])
            arrays.key.append(repr(values[at]))  # `==` does not tell 1 from 1.0, or 0.0 from -0.0
        targets = [None if at is None else values[at] for at in self.into]
        if out is not None:
            self._bring_out(out, targets, arrays)
        key = tuple(arrays.key)
        plan = PLANS.get(key) or remember(key, self._plan(values, targets, backend))
        results = [
            arrays.target(plan.slots, *each, addresses) for each in zip(plan.results, targets, strict=True)
        ]
        plan.check_outputs(addresses)
        if arrays.away:
            arrays.check_outputs()
        plan.run_with_own_workspace(addresses, None)
        if arrays.away:
            results = [arrays.hand_back(*each) for each in zip(plan.results, results, strict=True)]
            arrays.release()
        return (
            results[self.returned[0]]
            if len(self.returned) == 1
            else tuple([results[at] for at in self.returned])
        )

    def _bring_out(self, out: Any, targets: list[Any], arrays: _Arrays) -> None:
        count = len(self.separate)
        if count > 1 and not (isinstance(out, tuple | list) and len(out) == count):
            raise invalid(f"`out` must be a tuple of {count}")
        for at, given in zip(self.separate, [out] if count == 1 else out, strict=True):
            output = self.operator.outputs[at]
            targets[at] = (arrays.bring_all if output.many else arrays.bring)(output.name, given, read=False)

    def _plan(self, values: list[Any], targets: list[Any], backend: Backend) -> Plan:
        operator = self.operator
        arguments = [_described(*each) for each in zip(operator.parameters, values, strict=True)]
        outputs = [
            SKIPPED if target is None and at is not None else _layouts(output.name, target)
            for output, target, at in zip(operator.outputs, targets, self.into, strict=True)
        ]
        return Plan(operator, arguments, outputs, backend)


def _described(parameter: Parameter, value: Any) -> Any:
    return (
        _layouts(parameter.name, value)
        if parameter.holds_tensors or value is None
        else parameter.plain(value)
    )


def _layouts(name: str, value: Any) -> Any:
    if isinstance(value, list):
        return [_layouts(f"{name}[{index}]", each) for index, each in enumerate(value)]
    if value is None:
        return None
    try:
        return Layout(
            dtypes.of(value.dtype), value.shape, tuple(each // value.itemsize for each in value.strides)
        )
    except TypeError as error:
        raise invalid(f"`{name}`: {error}") from None


class _Arrays:
    """Brings one call's arrays to the driver, and hands its results back."""

    _answered: tuple[type, ...] = ()
    """The kinds of array that a result has gone back as, whose owners' streams follow the call."""

    def __init__(self, driver: Driver, key: list[Any]) -> None:
        self.driver, self.key = driver, key
        self.brought: list[Any] = []
        self._written: list[tuple[str, Any]] = []
        self.away: dict[int, tuple[Any, Any]] = {}
        """By the id of what stands in for it: the caller's array, and that as NumPy's or CuPy's."""

    def bring(self, name: str, value: Any, read: bool = True) -> Any:
        if value is None:
            self.key.append(None)
            return None
        if not self._is_usable(value):
            value = self._resident(name, value, read)
        self.key += value.dtype, value.shape, value.strides
        self.brought.append(value)
        return value

    def bring_all(self, name: str, values: Any, read: bool = True) -> list[Any] | None:
        if values is None:
            return self.bring(name, None)  # type: ignore[no-any-return]
        if not isinstance(values, list | tuple):
            raise TypeError(f"`{name}` must be a list of arrays, not {type_name(values)}")
        self.key.append(len(values))
        return [self.bring(f"{name}[{index}]", each, read) for index, each in enumerate(values)]

    def _is_usable(self, value: Any) -> bool:
        """The quick answer. An aligned complex array can still have strides that split its elements."""
        if type(value) is not self.driver.xp.ndarray or value.dtype.kind == "c":
            return False
        if self.driver is HOST:
            return bool(value.flags.aligned)
        return home_of(value) is self.driver and is_aligned(value)

    def _resident(self, name: str, value: Any, read: bool) -> Any:
        array = foreign.borrow(name, value)
        dtype = _layouts(name, array).dtype  # a type that a GPU cannot hold is refused before it is moved
        here = (
            move(array, self.driver)
            if read or home_of(array) is self.driver or dtype.kind == "code"  # which `empty` may not know
            else self._empty(array.shape, array.dtype)
        )
        if any(stride % here.itemsize for stride in here.strides):
            here = flat_copy(here)
        if here is not value:
            self.away[id(here)] = value, array
        return here

    def _empty(self, shape: tuple[int, ...], dtype: Any, order: Literal["C", "F"] = "C") -> Any:
        if self.driver is HOST:
            return np.empty(shape, dtype, order)
        with self.driver.using(None):
            return self.driver.xp.empty(shape, dtype, order)

    def target(self, slots: list[Slot], slot: Any, given: Any, addresses: list[int]) -> Any:
        """The array that an output is written to, whose address joins the others."""
        if isinstance(slot, list):
            pairs = zip(slot, given or [None] * len(slot), strict=True)
            return [self.target(slots, *pair, addresses) for pair in pairs]
        if slot is None:
            return None
        name, layout = slots[slot]
        if given is None:
            by_rows = layout.strides[-1:] <= (1,)
            given = self._empty(layout.shape, layout.dtype.numpy, "C" if by_rows else "F")
        else:
            array = self.away.get(id(given), (given, given))[1]
            if not is_writable(array):
                raise invalid(f"`{name}` is read-only")
            self._written.append((name, array))
        addresses.append(self.driver.address(given))
        return given

    def check_outputs(self) -> None:
        """The caller's own arrays must pass the checks that their stand-ins have."""
        outputs = []
        for name, array in self._written:
            home, slot = home_of(array) or HOST, Slot(name, _layouts(name, array))
            require_distinct(*slot)
            outputs.append((home.address(array), slot))
        for pair in combinations(outputs, 2):
            require_apart(*pair)

    def hand_back(self, slot: Any, result: Any) -> Any:
        """A new array is of the kind that the call's first one is, and lives where that does."""
        if isinstance(slot, list):
            return [self.hand_back(*pair) for pair in zip(slot, result, strict=True)]
        is_new = all(result is not each for each in self.brought)
        model = id(self.brought[0] if is_new else result)
        if result is None or model not in self.away:
            return result
        theirs, array = self.away[model]
        self._answered += (type(theirs),)
        at_home = move(result, home_of(array) or HOST)
        if is_new:
            return foreign.like(theirs, at_home)
        if result is not array:
            assign(array, at_home)
        foreign.written(theirs, array)
        return theirs

    def release(self) -> None:
        for theirs, array in self.away.values():
            if type(theirs) not in self._answered:
                foreign.read(theirs, array)
