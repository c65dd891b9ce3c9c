"""Sweeps as C and as CUDA."""

from .cuda import CudaSchedule
from .host import HostSchedule
from .schedule import Schedule

SCHEDULES: dict[str, type[Schedule]] = {"c": HostSchedule, "cu": CudaSchedule}
