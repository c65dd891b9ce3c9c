import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from ascgpu.asc.instructions import hints
from ascgpu.asc.status import status_of
from tests.support.kernels import check_cases, fault, load_module

REFUSED = [name for name in hints.__all__ if status_of(getattr(asc, name)).word == "refused"]


@asc.jit
def every_hint(ub, gm, wrong):
    line = asc.CacheLine.SINGLE_CACHE_LINE
    asc.metrics_prof_start()
    asc.data_cache_preload(src=gm, cache_offset=64)
    asc.icache_preload(-1 if wrong == 1 else 2)
    gm.set_value(0, asc.get_icache_preload_status())
    asc.data_cache_clean_and_invalid(entire_type=line, dcci_dst=asc.DcciDst.CACHELINE_OUT, dst=gm)
    asc.data_cache_clean_and_invalid(asc.CacheLine.ENTIRE_DATA_CACHE, gm)
    asc.data_sync_barrier(asc.MemDsbT.DDR)
    asc.print_time_stamp(-1 if wrong == 2 else 70000)
    asc.metrics_prof_stop()
    if wrong == 3:
        asc.data_sync_barrier(asc.MemDsbT.SEQ)
    if wrong == 4:
        asc.data_cache_clean_and_invalid(line, asc.DcciDst.CACHELINE_UB, ub)


def test_hints_change_nothing(interpreted, capsys):
    check_cases(every_hint, lambda ub, gm, _: gm.put(0, 0), np.int32, [(0,)])
    assert not capsys.readouterr().out


def test_hints_are_still_checked(interpreted):
    fault(every_hint, (1,), "param-range", "`pre_fetch_len` is -1")
    fault(every_hint, (2,), "param-overflow", "`desc_id` is -1")
    fault(every_hint, (3,), "param-range", "SEQ is reserved")
    fault(every_hint, (4,), "param-range", "CACHELINE_UB is reserved")


@pytest.mark.parametrize("use", [*(f"{name}()" for name in REFUSED), "AippInputFormat.RGB888_U8"])
def test_what_is_left_out_is_refused_by_name(interpreted, tmp_path, use):
    module = load_module(tmp_path, f"@asc.jit\ndef kernel():\n    result = asc.{use}\n")
    with pytest.raises(ascgpu.CompileError, match=f"`{use.split('.')[0].rstrip('()')}` is not implemented"):
        module.kernel[1]()
