"""Scalar kernels run by Python itself, on integers that behave as C's do. It shares no code with ascgpu."""

import operator
from types import SimpleNamespace

from .random_kernels import INTEGERS

TYPES = {name: (int(name.lstrip("uint")), name[0] == "u") for name in INTEGERS}
"""Bits, and whether unsigned: the larger pair wins in C's usual conversions."""
INT32, INT64 = TYPES["int32"], TYPES["int64"]


class Int:
    def __init__(self, number, kind):
        bits, unsigned = self.kind = kind
        low = 0 if unsigned else -(1 << bits - 1)
        self.number = (number - low) % (1 << bits) + low

    def cast(self, kind):
        return Int(self.number, kind)

    def __bool__(self):
        return self.number != 0

    def __index__(self):
        return self.number

    def __neg__(self):
        return Int(-self.number, max(self.kind, INT32))

    def __invert__(self):
        return Int(~self.number, max(self.kind, INT32))

    def __abs__(self):
        return Int(abs(self.number), max(self.kind, INT32))


def typed(value):
    return value if isinstance(value, Int) else Int(value, INT32 if -(2**31) <= value < 2**31 else INT64)


def converted(left, right):
    kind = max(typed(left).kind, typed(right).kind, INT32)
    return typed(left).cast(kind).number, typed(right).cast(kind).number, kind


def quotient(left, right):
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def arithmetic(function):
    def method(left, right):
        left, right, kind = converted(left, right)
        return Int(function(left, right), kind)

    return method


def comparison(function):
    return lambda left, right: function(*converted(left, right)[:2])


def shift(function):
    def method(left, right):
        kind, count = max(left.kind, INT32), typed(right).number
        return Int(function(left.number, count if 0 <= count < kind[0] else kind[0]), kind)

    return method


_FUNCTIONS = {name: getattr(operator, f"__{name}__") for name in ("add", "sub", "mul", "and", "or", "xor")}
_FUNCTIONS |= {"floordiv": quotient, "truediv": quotient, "mod": lambda a, b: a - b * quotient(a, b)}
for _name, _function in _FUNCTIONS.items():
    setattr(Int, f"__{_name}__", arithmetic(_function))
    setattr(Int, f"__r{_name}__", arithmetic(lambda right, left, function=_function: function(left, right)))
for _name in ("lshift", "rshift"):
    setattr(Int, f"__{_name}__", shift(getattr(operator, _name)))
for _name in ("lt", "le", "gt", "ge", "eq", "ne"):
    setattr(Int, f"__{_name}__", comparison(getattr(operator, _name)))


class Pointer:
    def __init__(self, array):
        self.array = array

    def __add__(self, elements):
        return Pointer(self.array[elements.number :])


class Tensor:
    def set_global_buffer(self, pointer, size):
        self.array = pointer.array[:size]

    def get_value(self, index):
        return Int(int(self.array[operator.index(index)]), INT64)

    def set_value(self, index, value):
        self.array[index] = value.cast(INT64).number


def run(source, blocks, *arrays):
    """Run the `kernel` that a source defines, one block after another."""
    asc = SimpleNamespace(jit=lambda function: function, GlobalTensor=Tensor, **TYPES)
    names = {"asc": asc, "min": arithmetic(min), "max": arithmetic(max)}
    names["range"] = lambda *bounds: (Int(each, INT32) for each in range(*bounds))
    exec(source, names)
    for block in range(blocks):
        asc.get_block_idx = lambda block=block: Int(block, INT64)
        names["kernel"](*map(Pointer, arrays))
