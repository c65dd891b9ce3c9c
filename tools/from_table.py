"""Write the files that are made from the operator table: stubs for editors, and the manual's list.

Run `python -m tools.from_table` after changing an operator. A test fails while they are out of date.
"""

from inspect import Parameter as Declared
from inspect import cleandoc
from itertools import groupby
from pathlib import Path

from ascgpu import dtypes
from ascgpu.acl import aclnn, constants, executors
from ascgpu.ops import table
from ascgpu.ops.graph import op_types
from ascgpu.ops.on_arrays import heading
from ascgpu.ops.parameters import Kind
from ascgpu.ops.table import Output

ROOT = Path(__file__).parents[1]
NOTICE = "Made from the operator table by `python -m tools.from_table`."
SECOND_PHASE = "workspace: int | None, workspaceSize: int, executor: aclOpExecutor, stream: Any"
INTRODUCTION = """# The operators

There are {} names. [Operators](operators.md) has the rules that they share. The first column is the aclnn
name without `aclnn`, and † marks one that has an `Inplace` twin. The types are those of the main tensors:
"""
C_TYPES = {
    Kind.TENSOR: "aclTensor",
    Kind.TENSORS: "aclTensorList",
    Kind.SCALAR: "aclScalar",
    Kind.INTS: "aclIntArray",
    Kind.DTYPE: "int",
}
GROUPS = {
    "floats": table.FLOATS,
    "chip floats": table.CHIP_FLOATS,
    "integers": table.INTEGERS,
    "wide unsigned": table.WIDE_UNSIGNED,
    "complex": table.COMPLEX,
}


def entries():
    return sorted(table.operators().values(), key=lambda each: (each.family, each.name))


def default_of(parameter):
    default = parameter.default
    return f"np.{default}" if isinstance(default, dtypes.DType) else repr(default)


def annotated(parameter):
    kind = parameter.kind.value + " | None" * (parameter.optional and parameter.kind is not Kind.TENSORS)
    return f"{parameter.name}: {kind}" + " = ..." * (parameter.default is not Declared.empty)


def definition(name, parameters, result, text):
    text = cleandoc(text).replace("\n", "\n    ")
    return f'def {name}({parameters}) -> {result}:\n    r"""{text}"""'


def ops_stub():
    yield "import builtins"
    yield from ("from collections.abc import Sequence", "from typing import Any, TypeAlias", "")
    yield from (
        "Array: TypeAlias = Any",
        "Number: TypeAlias = builtins.complex",
        "DTypeLike: TypeAlias = Any",
        "",
    )
    for each in entries():
        returned = ["list[Array]" if it.many else "Array" for it in each.separate_outputs or each.outputs]
        result = returned[0] if len(returned) == 1 else f"tuple[{', '.join(returned)}]"
        parameters = heading(each, annotated, "out: Any = ...")
        yield definition(each.python_name, parameters, result, each.function.__doc__)


def c_annotated(parameter):
    if isinstance(parameter, Output):
        kind = "aclTensorList" if parameter.many else "aclTensor"
    else:
        kind = C_TYPES.get(parameter.kind, parameter.kind.value)
    return f"{aclnn.keyword(parameter.name)}: {kind}" + " | None" * parameter.optional


def acl_stub():
    yield from ("from collections.abc import Callable", "from typing import Any", "")
    yield "from .descriptors import aclIntArray, aclScalar, aclTensor, aclTensorList"
    yield from ("from .executors import aclOpExecutor", "")
    yield from (f"{name}: int" for name in constants.VALUES)
    yield from (f"{name}: Callable[..., None]" for name in executors.CALLS)
    for each in entries():
        name, parameters = f"aclnn{each.name}", ", ".join(map(c_annotated, aclnn.c_parameters(each)))
        summary = cleandoc(each.function.__doc__).partition("\n\n")[0]
        yield definition(name + aclnn.FIRST_PHASE, parameters, "tuple[int, aclOpExecutor]", summary)
        yield f"def {name}({SECOND_PHASE}) -> None: ..."


def type_names(types):
    left, names = list(types), []
    for name, group in GROUPS.items():
        if set(group) <= set(left):
            names.append(name)
            left = [each for each in left if each not in group]
    return ", ".join([*names, *map(str, left)]) or "any"


def spelled(parameter):
    return parameter.name + ("" if parameter.default is Declared.empty else f"={default_of(parameter)}")


def row(operator):
    call = f"{operator.python_name}({heading(operator, spelled, '').removesuffix(', ').removesuffix(', *')})"
    outputs = [each.name for each in operator.outputs]
    gives = f" → {', '.join(outputs)}" if outputs != ["out"] else ""
    twin = " †" * (f"Inplace{operator.name}" in table.operators())
    text = " ".join(cleandoc(operator.function.__doc__).split()).replace("|", "\\|")
    return f"| {operator.name}{twin} | `{call}`{gives} | {text} | {type_names(operator.types)} |"


def manual():
    everything = table.operators()
    yield INTRODUCTION.format(len(everything))
    yield from (f"- *{name}*: {', '.join(map(str, group))}" for name, group in GROUPS.items())
    listed = (
        each for each in entries() if each.name.removeprefix("Inplace") not in everything.keys() - {each.name}
    )
    for family, members in groupby(listed, lambda each: each.family):
        yield from ("", f"## {family.replace('_', ' ').capitalize()}", "")
        yield from ("| aclnn | `ops` | Computes | Types |", "|---|---|---|---|", *map(row, members))
    yield from ("", "## Op types", "", "These are for [the single-operator API](single-op.md).", "")
    yield from ("| Op type | Inputs | Attributes | Outputs |", "|---|---|---|---|")
    yield from (op_type_row(op_types()[name]) for name in sorted(op_types()))


def op_type_row(entry):
    operator = entry.operator
    inputs = [each.name + "?" * each.optional for each in operator.parameters[: entry.inputs]]
    attributes = [spelled(each) for each in entry.attributes]
    columns = (", ".join(each) for each in (inputs, attributes, [each.name for each in operator.outputs]))
    return f"| {operator.name} | {' | '.join(columns)} |"


def files():
    parts = {
        "ascgpu/ops/_stubs.pyi": (f"# {NOTICE}", *ops_stub()),
        "ascgpu/acl/_stubs.pyi": (f"# {NOTICE}", *acl_stub()),
        "docs/operator-table.md": (f"<!-- {NOTICE} -->", *manual()),
    }
    return {ROOT / name: "\n".join([*lines, ""]) for name, lines in parts.items()}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
