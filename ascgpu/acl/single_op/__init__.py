"""The single-operator API: `acl_op.h`, its tensor descriptions, and `aclopCompile`."""

from . import attributes, calls, custom, descriptions, loading
from .attributes import *
from .calls import *
from .custom import *
from .descriptions import *
from .loading import *

CALLS = {
    name: getattr(module, name)
    for module in (attributes, calls, custom, descriptions, loading)
    for name in module.__all__
}
