"""AscendCL under its C names.

Out-parameters are returned, array lengths are dropped, and a non-zero status is raised as `AclError`.
Addresses are ints, and None is the null pointer and the default stream.
"""

from typing import Any

from . import aclnn, constants
from .descriptors import *
from .memory import *
from .session import *

globals().update(constants.VALUES, **aclnn.FUNCTIONS)


def __getattr__(name: str) -> Any:
    raise AttributeError(f"acl.{name} is not implemented, or does not exist")
