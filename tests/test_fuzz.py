"""Nonsense, given to the front end and to the JSON loader: only ascgpu's own errors may come out."""

import enum
import inspect
import json
import random
import warnings
from contextlib import suppress

import numpy as np
import pytest

import ascgpu
from ascgpu import acl, asc
from tests.support.aclop_calls import Data, execute, model, tensor
from tests.support.kernels import load_module

SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))]
PREAMBLE = """
@asc.jit
def kernel(x, n, f):
    pipe, queue, gm = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1), asc.GlobalTensor(x)
    pipe.init_buffer(queue, 2, 256)
    ub = asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, 1024, 256)
    words = asc.LocalTensor(asc.int16, asc.TPosition.VECCALC, 4096, 256)
    l1 = asc.LocalTensor(asc.float16, asc.TPosition.A1, 0, 512)
"""
words = str.split
OBJECTS = ["x", "gm", "ub", "words", "l1", "pipe", "queue"]
ATOMS = OBJECTS + words("""
    ub ub ub[8:] n n f 0 1 8 -1 2**31 2**64 -(2**63) 0.5 1e999 True None '' '%s%d' b'a' ... 1j () [1,2]
    asc asc.float16 asc.bool_
""")
OPERATORS = words("+ - * / // % ** << >> & | ^ @ < == and or in is")
FUNCTIONS = words("abs min max len int float bool range zip enumerate isinstance type tuple round str dict")
FUNCTIONS += [
    f"{prefix}.{name}"
    for prefix, module in {"asc": asc, "asc.adv": asc.adv}.items()
    for name, each in inspect.getmembers(module)
    if callable(each) and name[0] != "_"
]
METHODS = {
    name: [each for each in dir(kind) if each[0] != "_"]
    for name, kind in {
        "gm": asc.GlobalTensor,
        "ub": asc.LocalTensor,
        "pipe": asc.TPipe,
        "queue": asc.TQue,
        "x": asc.GlobalAddress,
    }.items()
}
MEMBERS = [
    f"asc.{name}.{member}"
    for name, each in inspect.getmembers(asc)
    if inspect.isclass(each) and issubclass(each, enum.Enum)
    for member in list(each.__members__)[:3]
]


def expression(rng, depth):
    def inner():
        return expression(rng, depth - 1)

    def arguments():
        return ", ".join(inner() for _ in range(rng.randrange(6)))

    if depth == 0:
        return rng.choice(MEMBERS if rng.random() < 0.1 else ATOMS)
    owner = rng.choice(list(METHODS))
    return rng.choice(
        [
            *[lambda: f"{rng.choice(FUNCTIONS)}({arguments()})"] * 4,
            *[lambda: f"{owner}.{rng.choice(METHODS[owner])}({arguments()})"] * 2,
            lambda: f"({inner()} {rng.choice(OPERATORS)} {inner()})",
            lambda: f"({rng.choice(['-', '~', 'not '])}{inner()})",
            lambda: f"({inner()} if {inner()} else {inner()})",
            lambda: f"({inner()})[{inner()}{rng.choice(['', ':'])}]",
            lambda: f"({inner()}, {inner()})",
            lambda: f'f"{{{rng.choice([*OBJECTS, "n", "f"])}:{rng.choice(["", "d", ".2f", "?"])}}}"',
        ]
    )()


def statement(rng):
    value, name = expression(rng, rng.choice([1, 1, 1, 2])), rng.choice([*OBJECTS, "n", "y"])
    return rng.choice(
        [
            *[value] * 3,
            f"{name} = {value}",
            f"{name} += {value}",
            f"{name}, y = {value}",
            f"if n: {name} = {value}",
            f"if {value}: return",
            f"for i in range(n): {name} = {value}",
            f"for i in {value}: break",
            f"while {value}: break",
            f"assert n, {value}",
            f"asc.printf('%d', {value})",
            f"gm.set_value(0, {value})",
        ]
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_front_end(interpreted, tmp_path, seed):
    rng, outcomes = random.Random(seed), set()
    for _ in range(300):
        line = statement(rng)
        try:
            with warnings.catch_warnings(action="ignore"):
                load_module(tmp_path, f"{PREAMBLE}    {line}\n").kernel[1](np.ones(64, np.float32), 2, 0.5)
            outcomes.add(None)
        except ascgpu.Error as error:
            outcomes.add(type(error))
        except Exception as error:
            error.add_note(f"in `{line}`")
            raise
    assert outcomes >= {None, ascgpu.CompileError}


JUNK = [
    None,
    True,
    0,
    -1,
    -2,
    2,
    1 << 63,
    10**400,
    0.5,
    float("nan"),
    "",
    "Neg",
    "\0",
    "\ud800",
    [],
    [[]],
    {},
]
DOCUMENT = [
    model("Neg", [tensor([2])], [tensor([2])]),
    model(
        "LeakyRelu",
        [tensor([-1], shape_range=[[1, 4]]), tensor([1], "int32", is_const=True, const_value=[1])],
        [tensor([-2])],
        attr=[
            {"name": "negative_slope", "type": "float", "value": 0.1},
            {"name": "a", "type": "list_list_int", "value": [[1]]},
            {"name": "b", "type": "data_type", "value": "DT_FLOAT"},
            {"name": "c", "type": "list_string", "value": ["d"]},
        ],
    ),
]


def mutated(rng, node):
    """One part, at any depth, is replaced or lost."""
    if not node or not isinstance(node, list | dict) or rng.random() < 0.1:
        return rng.choice(JUNK)
    node, key = node.copy(), rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if rng.random() < 0.1:
        del node[key]
    else:
        node[key] = mutated(rng, node[key])
    return node


@pytest.mark.parametrize("seed", SEEDS)
def test_the_json_loader(interpreted, seed):
    rng, loaded = random.Random(seed), 0
    for _ in range(500):
        content = bytearray(json.dumps(mutated(rng, DOCUMENT)).encode())
        if rng.random() < 0.2:
            content[rng.randrange(len(content))] = rng.randrange(256)
        acl.aclInit(None)
        acl.aclrtSetDevice(0)
        try:
            with suppress(ascgpu.AclError):
                acl.aclopLoad(bytes(content))
                loaded += 1
                execute("Neg", [Data([1, 2])], [Data([0, 0])])
        finally:
            acl.aclFinalize()
    assert 0 < loaded < 500
