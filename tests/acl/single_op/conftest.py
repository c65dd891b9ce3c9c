import pytest

from ascgpu import acl


@pytest.fixture
def session(backend):
    """Models last until `aclFinalize`."""
    acl.aclInit(None)
    acl.aclrtSetDevice(0)
    yield
    acl.aclFinalize()
