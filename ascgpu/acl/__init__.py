"""AscendCL under its C names.

Out-parameters are returned, array lengths are dropped, and a non-zero status is raised as `AclError`.
Addresses are ints, and None is the null pointer and the default stream.
"""

from collections import ChainMap
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..spelling import did_you_mean
from . import constants, copies, descriptors, devices, events, memory, recent_errors, session, streams
from .copies import *
from .descriptors import *
from .devices import *
from .events import *
from .memory import *
from .recent_errors import *
from .session import *
from .streams import *

if TYPE_CHECKING:
    from ._stubs import *
    from .single_op import *

globals().update(constants.VALUES)
globals().update(
    (name, recent_errors.recorded(getattr(module, name)))
    for module in (copies, descriptors, devices, events, memory, recent_errors, session, streams)
    for name in module.__all__
)


def _operator_calls() -> Mapping[str, Callable[..., Any]]:
    """They are imported late, because the operator table is large."""
    return ChainMap(import_module(".aclnn", __name__).FUNCTIONS, import_module(".single_op", __name__).CALLS)


def __getattr__(name: str) -> Any:
    # `aclnn` itself is the submodule, which an import asks for before it loads it.
    if name.startswith("acl") and name != "aclnn" and name in (calls := _operator_calls()):
        return globals().setdefault(name, recent_errors.recorded(calls[name]))
    # Python makes no guess of its own among so many names.
    is_c_name = name.startswith(("acl", "ACL")) and name != "aclnn"
    guess = did_you_mean(name, [each for each in __dir__() if each[:3] == name[:3]]) if is_c_name else ""
    raise AttributeError(f"acl.{name} is not implemented, or does not exist.{guess}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_operator_calls()})
