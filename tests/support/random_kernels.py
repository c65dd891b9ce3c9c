"""Seeded random kernels, as source text that both ascgpu and `plain_python` can run."""

import random

SLOTS = 48
"""Results that each block may write."""
INTEGERS = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
_LITERALS = [
    0,
    1,
    2,
    3,
    7,
    8,
    31,
    32,
    63,
    64,
    100,
    255,
    65535,
    2**31 - 1,
    2**31,
    2**40 + 1,
    -1,
    -2,
    -128,
    -(2**31),
]
_VARIABLES = {"a": "int32", "b": "int64", "c": "uint32", "d": "uint64"}


class ScalarKernel:
    """Integer arithmetic under control flow that differs from core to core and depends on loaded data."""

    def __init__(self, seed):
        self.random, self.slot, self.names = random.Random(seed), 0, list(_VARIABLES)

    def source(self):
        helper = self.body(
            1, 2, in_loop=False, returns=lambda: f"return {self.expression(2)}.cast(asc.int64)", calls=False
        )
        lines = [
            "@asc.jit",
            "def helper(a, b, c, d, data, out):",
            *helper,
            "    return b",
            "@asc.jit",
            "def kernel(inputs, outputs):",
            "    data, out = asc.GlobalTensor(), asc.GlobalTensor()",
            "    data.set_global_buffer(inputs + asc.get_block_idx() * 8, 8)",
            f"    out.set_global_buffer(outputs + asc.get_block_idx() * {SLOTS}, {SLOTS})",
            *(
                f"    {name} = data.get_value({at}).cast(asc.{dtype})"
                for at, (name, dtype) in enumerate(_VARIABLES.items())
            ),
            f"    out.set_value(0, {self.expression(3)} | 1)",
            *self.body(1, 9, in_loop=False, returns=lambda: "return", calls=True),
            *(f"    out.set_value({SLOTS - 1 - at}, {name})" for at, name in enumerate(_VARIABLES)),
        ]
        return "\n".join(lines) + "\n"

    def expression(self, depth):
        pick = self.random.choice
        if depth == 0:
            return pick([*self.names, "asc.get_block_idx()"])
        left, right = self.expression(depth - 1), self.expression(self.random.randrange(depth))
        other = pick([right, right, f"({pick(_LITERALS)})"])
        return pick(
            [
                f"({left} {pick('+-*&|^')} {other})",
                f"({other} {pick('+-*&')} {left})",
                f"({left} {pick(['//', '%', '/'])} ({pick([f'{right} | 1', '7', '-1', '32'])}))",
                f"({left} {pick(['<<', '>>'])} ({pick([f'{right} & 7', right, '5', '33'])}))",
                f"({pick('-~')}{left})",
                f"{left}.cast(asc.{pick(INTEGERS)})",
                f"{pick(['min', 'max'])}({left}, {right})",
                f"abs({left})",
                f"data.get_value({left} & 7)",
                f"({left}.cast(asc.int64) if {self.condition(depth - 1)} else {right}.cast(asc.int64))",
            ]
        )

    def condition(self, depth):
        pick = self.random.choice
        other = pick([self.expression(depth), pick(_LITERALS)])
        test = f"{self.expression(depth)} {pick(['<', '<=', '>', '>=', '==', '!='])} {other}"
        if depth and self.random.random() < 0.4:
            return f"({pick(['', 'not '])}{test} {pick(['and', 'or'])} {self.condition(depth - 1)})"
        return pick([test, test, f"{self.expression(depth)} & 1"])

    def body(self, depth, length, **context):
        return [line for _ in range(length) for line in self.statement(depth, **context)]

    def statement(self, depth, in_loop, returns, calls):
        pad, pick = "    " * depth, self.random.choice
        name = pick(list(_VARIABLES))
        kind = pick(
            ["assign", "assign", "store", "leave", "call"] + ["if", "if", "for", "while"] * (depth < 4)
        )

        def nested(in_loop=in_loop):
            return self.body(depth + 1, pick([1, 2, 3]), in_loop=in_loop, returns=returns, calls=calls)

        if kind == "store":
            self.slot += 1
            return [f"{pad}out.set_value({self.slot % (SLOTS - 4)}, {self.expression(3)})"]
        if kind == "leave" and in_loop and self.random.random() < 0.3:
            return [f"{pad}{pick(['break', 'continue', returns()])}"]
        if kind == "leave" and depth > 1:
            return [
                f"{pad}if {self.condition(1)}:",
                f"{pad}    {pick(['break', 'continue'] * 2 * in_loop + [returns()])}",
            ]
        if kind == "call" and calls:
            return [f"{pad}b = helper(a, b, c, d, data, out)"]
        if kind == "if":
            return [f"{pad}if {self.condition(2)}:", *nested(), *pick([[], [f"{pad}else:", *nested()]])]
        if kind == "for":
            start, stop = (f"({self.expression(1)} & 7).cast(asc.int32) - 2" for _ in range(2))
            self.names.append(f"i{depth}")
            lines = [
                f"{pad}for i{depth} in range({start}, {stop}, {pick([1, 1, 2, -1, -3])}):",
                *nested(True),
            ]
            self.names.pop()
            return lines
        if kind == "while":
            head = [
                f"{pad}n{depth} = 0",
                f"{pad}while n{depth} < 3 and {self.condition(1)}:",
                f"{pad}    n{depth} += 1",
            ]
            return [*head, *nested(True)]
        return [f"{pad}{name} = {self.expression(3)}.cast(asc.{_VARIABLES[name]})"]


def tile_kernel(seed, dtype):
    """A chain of instructions with constant and per-core operands, which overlap as they please."""
    pick = random.Random(seed).choice
    size = {"int16": 2, "float16": 2, "float32": 4}[dtype]

    def number(*options):
        return pick(
            [str(pick(options)), f"({pick(options)} if block & {pick([1, 2, 4])} else {pick(options)})"]
        )

    def ub():
        return f"ub[{number(*range(0, 2048 // size, 32 // size * pick([1, 8])))}:]"

    def gm():
        return f"gm[{number(*range(500))}:]"

    def strides():
        return ", ".join(
            [number(1, 2), number(0, 1, 2), number(1, 3), *(number(0, 1, 8, 9) for _ in range(3))]
        )

    def pieces(unit):
        length = number(*range(0, 9 * unit, min(unit, size)))
        return f"{number(0, 1, 3)}, {length}, {number(0, 2)}, {number(0, 1)}"

    def path():
        return ", ".join(side() for side in pick([(ub, gm), (gm, ub), (ub, ub)]))

    def mask():
        return pick([number(5, 32, 64), "[0xF0F00FF5, 0]"])

    makers = [
        lambda: f"asc.data_copy({path()}, {number(0, 16, 320)})",
        lambda: f"asc.data_copy({ub()}, {pick([ub, gm])()}, asc.DataCopyParams({pieces(1)}))",
        lambda: f"asc.data_copy_pad({gm()}, {ub()}, asc.DataCopyParams({pieces(32)}))",
        lambda: (
            f"asc.data_copy_pad({ub()}, {gm()}, asc.DataCopyParams({pieces(32)}), "
            f"asc.DataCopyPadParams({number(0, 1)}, {number(0, 3)}, {number(0, 8)}, 77))"
        ),
        lambda: f"asc.add({ub()}, {ub()}, {ub()}, {number(1, 64, 333)})",
        lambda: (
            f"asc.add({ub()}, {ub()}, {ub()}, {mask()}, {number(1, 4)}, asc.BinaryRepeatParams({strides()}))"
        ),
        lambda: f"asc.duplicate({ub()}, ub.get_value({number(*range(99))}), {number(3, 200)})",
        lambda: f"ub.set_value({number(*range(99))}, gm.get_value({number(*range(99))}) + 1)",
        lambda: f"shuffle({ub()}, {ub()}, indices, {number(0, 7, 64, 200)})",
    ]
    steps = "".join(f"    {pick(makers)()}\n    asc.pipe_barrier(asc.PipeID.PIPE_ALL)\n" for _ in range(12))
    return f"""
@asc.reg.vf
def shuffle(dst, src, indices, count):
    index, value = asc.reg.RegTensor(indices.dtype), asc.reg.RegTensor(dst.dtype)
    mask, _ = asc.reg.update_mask(dst.dtype, count)
    asc.reg.load_align(index, indices)
    asc.reg.gather(value, src, index, mask)
    asc.reg.add(value, value, value, mask)
    asc.reg.scatter(dst, value, index, mask)

@asc.jit
def body(ub, gm, block):
    indices = asc.LocalTensor(asc.uint{8 * size}, asc.TPosition.VECCALC, 8192, 128)
    for lane in range(128):
        indices.set_value(lane, (lane * lane + block) % 97)
{steps}"""
