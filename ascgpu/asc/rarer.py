"""The names of `asc` that many kernels do without. They are imported when one is first used."""

from . import adv, reg
from .adv import SoftMaxShapeInfo
from .instructions.allocator import *
from .instructions.barriers import *
from .instructions.hints import *
from .instructions.image_to_columns import *
from .instructions.load_data import *
from .instructions.mmad import *
from .instructions.proposals import *
from .instructions.sorting import *
from .instructions.sparse import *
from .instructions.transposes import *
from .instructions.vector_compare import *
from .instructions.vector_fused import *
from .instructions.vector_indexed import *
from .matmul_enums import *
from .reg import SpecialPurposeReg, clear_spr, get_ctrl_spr, get_spr, reset_ctrl_spr, set_ctrl_spr
