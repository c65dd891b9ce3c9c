"""Narrower choices for the `backend` fixture, and for a table's cases."""

import pytest


def slow_on(*names):
    """Runs a test on every backend, but leaves these to the slow tests."""
    marks = {name: [pytest.mark.slow] * (name in names) for name in ("numpy", "native", "stand-in", "cupy")}
    marks["cupy"].append(pytest.mark.gpu)
    cases = [pytest.param(name, marks=each) for name, each in marks.items()]
    return pytest.mark.parametrize("backend", cases, indirect=True)


def slow_except(quick, cases):
    """Parameters that leave all but these cases to the slow tests."""
    return [each if each in quick else pytest.param(each, marks=pytest.mark.slow) for each in cases]


on_the_host = slow_on("stand-in")
"""The stand-in GPU takes longest to compile for."""
wide = slow_on("native", "stand-in", "cupy")
"""For a wide table, which takes long to compile for any."""
