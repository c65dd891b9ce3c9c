"""Every operator, in every type and on every backend, against its case's reference."""

import inspect
import re
from contextlib import suppress
from functools import partial
from unittest import mock

import numpy as np
import pytest

import ascgpu
from ascgpu import dtypes, ops
from ascgpu.drivers import HOST
from ascgpu.drivers.libraries import library_of
from ascgpu.dtypes import bfloat16, float16, float32, int32
from ascgpu.ops.plans import PLANS
from ascgpu.ops.table import operators
from ascgpu.testing import assert_close
from tests.support.aclnn_calls import call_aclnn, nested
from tests.support.operator_cases import Unrepresentable, cases
from tools import from_table

OPERATORS, CASES = operators(), cases()
TWINS = [name for name in OPERATORS if name.removeprefix("Inplace") in set(OPERATORS) - {name}]
# The stand-in GPU takes a second to build each sweep. `test_lazy.py` runs every schedule on it.
BACKENDS = [
    "numpy",
    "native",
    pytest.param("stand-in", marks=pytest.mark.slow),
    pytest.param("cupy", marks=pytest.mark.gpu),
]


def each(names):
    return pytest.mark.parametrize("name", names, ids=lambda name: f"{OPERATORS[name].family}.{name}")


def usual_type(operator, call=None):
    types = [dtypes.of(it) for it in call.only if it != "first"] if call and call.only else ()
    return next(
        dtype
        for dtype in (float32, float16, int32, *operator.types, *types)
        if dtype in (types or operator.types)
    )


def types_for(operator, call, is_first):
    if call.only:
        return [usual_type(operator) if it == "first" else dtypes.of(it) for it in call.only]
    narrow = next((dtype for dtype in (bfloat16, float16) if dtype in operator.types), None)
    few = [dtype for dtype in (float32, narrow, int32) if dtype in operator.types]
    return operator.types if is_first else few or operator.types[:1]


def copied(call):
    return call.map(lambda it: it.copy() if isinstance(it, np.ndarray) else it)


def widened(value):
    if not isinstance(value, np.ndarray):
        return value
    return value.astype(
        {"float": np.float64, "complex": np.complex128}.get(dtypes.of(value.dtype).kind, value.dtype)
    )


def expected_of(operator, case, call, dtype):
    """Each output, rounded to the type that it must have."""
    with np.errstate(all="ignore"):
        results = call.map(widened).to(case.reference)
        results = results if len(operator.outputs) > 1 else [results]
        types = case.result_types(dtype.numpy) if case.result_types else [None] * len(results)
        types = types if isinstance(types, tuple | list) else [types]
        pairs = zip(results, types, strict=True)
        return [nested(partial(rounded, wanted=wanted, dtype=dtype), result) for result, wanted in pairs]


def rounded(result, wanted, dtype):
    result = np.asarray(result)
    if wanted is None and result.dtype.kind == "f":
        wanted = dtypes.component(dtype).numpy if dtype.kind in ("float", "complex") else np.float32
    elif wanted is None and result.dtype.kind == "c":
        wanted = np.result_type(np.complex64, dtype.numpy if dtype.size > 2 else np.float32)
    return result.astype(wanted or result.dtype)


def call_ops(operator, call):
    """Each output, whether it is returned or written into an argument."""
    function, call = getattr(ops, operator.python_name), copied(call)
    returned, arguments = call.to(function), call.to(inspect.signature(function).bind).arguments
    separate = iter(returned if len(operator.separate_outputs) > 1 else [returned])
    return [
        next(separate) if it in operator.separate_outputs else arguments.get(it.name)
        for it in operator.outputs
    ]


def compare(case, actual, expected):
    if isinstance(expected, list):
        for pair in zip(actual, expected, strict=True):
            compare(case, *pair)
    elif expected is not None:
        assert actual.dtype == expected.dtype
        assert_close(actual, expected, **{"rtol": 0, "atol": 0} if case.exact else {})


def test_every_operator_has_a_case():
    assert set(CASES) == set(OPERATORS) - set(TWINS)


@pytest.mark.parametrize(
    ("backend", "every_type"),
    [
        ("numpy", True),
        ("native", False),
        pytest.param("native", True, marks=pytest.mark.slow),
        pytest.param("stand-in", False, marks=pytest.mark.slow),
        pytest.param("cupy", True, marks=pytest.mark.gpu),
    ],
    indirect=["backend"],
)
@each(CASES)
def test_results(backend, every_type, name):
    operator, case, ran = OPERATORS[name], CASES[name], set()
    for index, sample in enumerate(case.samples):
        types = types_for(operator, sample, index == 0)
        narrow = [float16] * (backend == "native" and index == 0 and float16 in types)
        for dtype in types if every_type else dict.fromkeys([usual_type(operator, sample), *narrow]):
            with suppress(Unrepresentable):
                call = sample.realised(dtype.numpy)
                try:
                    compare(case, call_ops(operator, call), expected_of(operator, case, call, dtype))
                except Exception as error:
                    error.add_note(f"in {dtype}, sample {index}: {sample}")
                    raise
                ran.add(dtype)
    assert ran >= set(operator.types) if every_type else ran


@each(CASES)
def test_results_in_small_blocks(interpreted, name, monkeypatch):
    monkeypatch.setattr(library_of(HOST), "block", 200)
    operator, case = OPERATORS[name], CASES[name]
    dtype = usual_type(operator, case.samples[0])
    call = case.samples[0].realised(dtype.numpy)
    with mock.patch.dict(PLANS, clear=True):
        compare(case, call_ops(operator, call), expected_of(operator, case, call, dtype))


@pytest.mark.parametrize("backend", BACKENDS, indirect=True)
@each(OPERATORS)
def test_aclnn_on_strided_views(device, name):
    base = name.removeprefix("Inplace") if name in TWINS else name
    operator, case = OPERATORS[name], CASES[base]
    dtype = usual_type(operator, case.samples[0])
    call = case.samples[0].realised(dtype.numpy, seed=1)
    expected = expected_of(OPERATORS[base], case, call, dtype)
    actual = call_aclnn(operator, call, expected)
    if name in TWINS:  # whose result takes the type of the argument that it replaces
        expected = [wanted.astype(got.dtype) for got, wanted in zip(actual, expected, strict=True)]
    compare(case, actual, expected)


@each([name for name, case in CASES.items() if case.rejects])
def test_bad_calls(interpreted, name):
    operator = OPERATORS[name]
    for sample, message in CASES[name].rejects:
        call = sample.realised(usual_type(operator, sample).numpy)
        before = copied(call)
        with pytest.raises(ascgpu.AclError, match=re.escape(message)) as caught:
            call.to(getattr(ops, operator.python_name))
        assert caught.value.code == 161002
        np.testing.assert_equal(call.args, before.args)


@each(
    [name for name in CASES if any(it.holds_tensors and not it.optional for it in OPERATORS[name].parameters)]
)
def test_a_missing_tensor_and_a_wrong_type_are_named(interpreted, name):
    operator, sample = OPERATORS[name], CASES[name].samples[0]
    function = getattr(ops, operator.python_name)
    arguments = (
        sample.realised(usual_type(operator, sample).numpy).to(inspect.signature(function).bind).arguments
    )
    tensor = next(it.name for it in operator.parameters if it.holds_tensors and not it.optional)
    wrong = nested(lambda array: np.zeros(array.shape, dtypes.float8_e5m2.numpy), arguments[tensor])
    for value, code in ((None, 161001), (wrong, 161002)):
        with pytest.raises(ascgpu.AclError, match=f"{name}: `{tensor}") as caught:
            function(**arguments | {tensor: value})
        assert caught.value.code == code


def test_the_generated_files_are_up_to_date():
    stale = [path.name for path, text in from_table.files().items() if path.read_text("utf-8") != text]
    assert not stale, "run `python -m tools.from_table`"
