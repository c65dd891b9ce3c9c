import numpy as np
import pytest

import ascgpu
from ascgpu import ops

pytestmark = pytest.mark.slow


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def where(backend, torch):
    """The PyTorch device that is the backend's own."""
    return "cuda" if backend == "cupy" else "cpu"


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16", "int64", "complex64"])
def test_the_same_kind_comes_out(torch, where, dtype):
    for device in {where, "cpu"}:
        x = torch.arange(12, device=device).reshape(3, 4).to(getattr(torch, dtype)).T
        result = ops.add(x, x, 2)
        assert (type(result), result.dtype, result.device) == (torch.Tensor, x.dtype, x.device)
        assert torch.equal(result, 3 * x)


def test_writing_in_place_is_seen_by_autograd(torch, where):
    weight, x = torch.ones(4, device=where, requires_grad=True), torch.ones(4, device=where)
    loss = (weight * x).sum()
    assert ops.inplace_add(x, weight) is x
    assert ops.add(x[:2], np.ones(2, np.float32), out=x[2:]).tolist() == [3, 3]
    assert x.tolist() == [2, 2, 3, 3]
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_types_and_views_that_are_pytorchs_own(torch, interpreted):
    assert ops.cast(torch.ones(2), torch.bfloat16).dtype is torch.bfloat16
    with pytest.raises(TypeError, match="resolve_conj"):
        ops.neg(torch.ones(2, dtype=torch.complex64).conj())
    with pytest.raises(ascgpu.AclError, match="several of its elements in one place"):
        ops.neg(torch.ones(2), out=torch.ones(1).expand(2))


@pytest.mark.gpu
@pytest.mark.parametrize("backend", ["cupy"], indirect=True)
def test_pytorchs_stream_is_followed(backend, torch):
    with torch.cuda.stream(torch.cuda.Stream()):
        x = torch.ones(4096, 4096, device="cuda")
        for _ in range(5):
            x = ops.muls(x @ x, 1 / 4096)
            ops.inplace_muls(x, 2.0)
            x = x / 2
        assert (x == 1).all()
