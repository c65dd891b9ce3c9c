"""Each flag, barrier and queue call of the examples is taken out in turn.

Each goes in two ways: wholly, and with only its ordering gone, which nothing but the race check can see.
A mutant that passes must pass an independent check of every byte too.
"""

import ast
import runpy
import sys
import warnings
from contextlib import contextmanager, suppress

import pytest

import ascgpu
from ascgpu import acl
from ascgpu.asc.assembly import Assembler
from ascgpu.asc.frontend.statements import Frame
from ascgpu.check import ordering
from tests.support import race_oracle
from tests.test_examples import EXAMPLES

CALLS = (
    "_flag",
    "pipe_barrier",
    "enque",
    "deque",
    "free_tensor",
    "alloc_tensor",
    "local_mem_bar",
    "sync_all",
)
KERNELS = [path for path in EXAMPLES if "asc.jit" in path.read_text(encoding="utf-8")]
QUICK = ("tmp_buffer", "list_tensor_desc_input")
ON_910B = ("softmax", "rms_norm", "transpose", "top_k", "matmul_leaky_relu", "flash_attention")


def _synchronises(statement):
    calls = (each for each in ast.walk(statement) if isinstance(each, ast.Call))
    is_simple = isinstance(statement, ast.Expr | ast.Assign | ast.Return)
    return is_simple and any(ast.unparse(each.func).endswith(CALLS) for each in calls)


@contextmanager
def mutated(place=None, wholly=False, seen=None):
    """A place is a statement, by way of one chain of calls."""
    execute = Frame._execute

    def each_statement(frame, body):
        for statement in body:
            here = frame.source.locate(statement, frame.caller)
            if seen is not None and frame.builder.reachable and _synchronises(statement):
                seen[here] = None
            with pytest.MonkeyPatch.context() as patch:
                if here == place:
                    patch.setattr(ordering, "emit", lambda note: None)
                if here != place or not wholly:
                    execute(frame, [statement])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Frame, "_execute", each_statement)
        yield


def outcome(path, check="on"):
    try:
        with ascgpu.configure(check=check), pytest.raises(SystemExit):
            runpy.run_path(str(path), run_name="__main__")
    except (ascgpu.KernelError, ascgpu.KernelWarning) as finding:
        return finding.kind
    except (ascgpu.CompileError, race_oracle.Race) as error:
        return type(error).__name__
    finally:
        with suppress(ascgpu.AclError), warnings.catch_warnings(action="ignore"):
            acl.aclFinalize()  # which an example that has failed has not reached
    return None


def oracles_outcome(path):
    with pytest.MonkeyPatch.context() as patch:
        race_oracle.install(patch)
        return outcome(path)


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(each, id=each.stem, marks=[pytest.mark.slow] * (each.stem not in QUICK))
        for each in KERNELS
    ],
)
def test_every_mutant_is_caught_or_still_ordered(interpreted, monkeypatch, record_property, path):
    monkeypatch.setattr(sys, "argv", [str(path)])
    if path.stem in ON_910B:  # with `auto_sync` off, where V needs its barriers too
        assemble = Assembler.assemble
        monkeypatch.setenv("ASCGPU_CHIP", "Ascend910B1")
        monkeypatch.setattr(
            Assembler,
            "assemble",
            lambda self, given, *rest: assemble(self, given._replace(auto_sync=False), *rest),
        )
    with mutated(seen=(places := {})):
        assert outcome(path) is None
    assert oracles_outcome(path) is None
    caught = 0
    for place in places:
        for wholly in (True, False)[: 1 if "pipe_barrier" in place.line else 2]:
            with mutated(place, wholly):
                if outcome(path, "full" if "cross_core" in place.line else "on"):
                    caught += 1
                else:
                    assert oracles_outcome(path) is None, f"{place}{place.callers()}"
                    record_property(
                        "still ordered", f"{place.line.strip()} ({'out' if wholly else 'silent'})"
                    )
    record_property("caught", caught)
    assert caught or not places


def test_the_oracle_finds_what_the_check_does(interpreted, monkeypatch):
    path = next(each for each in KERNELS if each.stem == QUICK[0])
    monkeypatch.setattr(sys, "argv", [str(path)])
    with mutated(seen=(places := {})):
        outcome(path)
    for place in (each for each in places if "enque" in each.line):
        with mutated(place):
            assert (outcome(path), oracles_outcome(path)) == ("race-raw", "Race")
