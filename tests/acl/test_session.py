import contextlib
import json
import subprocess
import sys

import pytest

import ascgpu
from ascgpu import acl
from tests.support.acl_calls import download, fails, on_another_thread


@pytest.fixture(autouse=True)
def _finalised(interpreted):
    yield
    with contextlib.suppress(ascgpu.AclError):
        acl.aclFinalize()


@pytest.fixture
def configured(tmp_path):
    def write(**settings):
        path = tmp_path / "acl.json"
        path.write_text(json.dumps(settings))
        return path

    return write


def test_finalize_releases_everything_however_many_inits_came_before():
    acl.aclInit(None)
    fails(100002, "already", acl.aclInit, None)
    acl.aclrtCreateContext(1)
    address = acl.aclrtMalloc(8, 0)
    acl.aclFinalize()
    fails(100037, "already", acl.aclFinalize)
    fails(107002, "call aclrtSetDevice", acl.aclrtGetDevice)
    acl.aclInit("")
    acl.aclrtSetDevice(1)
    fails(107000, "was freed", download, address, 2)


def test_the_last_reference_finalises():
    acl.aclInit(None)
    fails(100002, "already", acl.aclInit, None)
    acl.aclrtSetDevice(0)
    assert (acl.aclFinalizeReference(), acl.aclrtGetDevice()) == (1, 0)
    assert acl.aclFinalizeReference() == 0
    fails(107002, "call aclrtSetDevice", acl.aclrtGetDevice)
    fails(100037, "already", acl.aclFinalizeReference)


def test_the_aclnn_pair_stands_beside_the_other(configured):
    acl.aclnnInit(configured(defaultDevice={"default_device": "2"}))
    fails(100002, "already", acl.aclnnInit, None)
    assert acl.aclrtGetDevice() == 2
    acl.aclInit(None)
    acl.aclnnFinalize()
    fails(100037, "already", acl.aclnnFinalize)
    assert acl.aclrtGetDevice() == 2


def test_a_default_device_is_set_once_for_all_threads(configured):
    path = configured()
    path.write_bytes('{\r\n"defaultDevice": {"default_device": "1"}, "dump": {}}\r\n'.encode("utf-8-sig"))
    acl.aclInit(str(path))
    fails(100002, "already", acl.aclInit, configured(defaultDevice={"default_device": 2}))
    address = acl.aclrtMalloc(8, 0)
    assert (acl.aclrtGetDevice(), on_another_thread(acl.aclrtGetDevice)) == (1, 1)
    acl.aclrtResetDevice(1)
    fails(107000, "was freed", download, address, 2)


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        ("{", 100006, "line 1"),
        ("[]", 100006, "JSON objects"),
        ('{"defaultDevice": 0}', 100006, "JSON objects"),
        ('{"defaultDevice": {"default_device": "first"}}', 100006, "`default_device` is 'first'"),
        ('{"defaultDevice": {"default_device": "4"}}', 107001, "`default_device` is 4"),
        ('{"err_msg_mode": "2"}', 100000, "`err_msg_mode` is 2"),
        ('{"max_opqueue_num": "0"}', 148048, "`max_opqueue_num` is 0"),
        ('{"dump": {"dump_path": "out"}}', 200006, "`dump` is not implemented"),
    ],
)
def test_a_bad_configuration_initialises_nothing(configured, text, code, message):
    path = configured()
    path.write_text(text)
    fails(code, message, acl.aclInit, path)
    acl.aclInit(configured(max_opqueue_num="100"))


def test_a_configuration_that_cannot_be_read(tmp_path):
    fails(100003, "cannot be read", acl.aclInit, tmp_path / "missing.json")
    fails(100000, "must be a path", acl.aclInit, 3)


def test_errors_are_recorded_for_their_thread():
    acl.aclGetRecentErrMsg()
    fails(107001, "is 9", acl.aclrtSetDevice, 9)
    fails(161001, "not None", acl.aclGetViewShape, None)
    assert on_another_thread(lambda: (acl.aclGetRecentErrMsg(), acl.aclrtPeekAtLastError(0))) == (None, 0)
    calls = [line.split(":")[0] for line in acl.aclGetRecentErrMsg().splitlines()]
    assert (calls, acl.aclGetRecentErrMsg()) == (["aclGetViewShape", "aclrtSetDevice"], None)
    peek, get = acl.aclrtPeekAtLastError, acl.aclrtGetLastError
    assert [call(acl.ACL_RT_THREAD_LEVEL) for call in (peek, get, peek)] == [161001, 161001, 0]
    fails(100000, "`level` is 1", get, 1)


def test_threads_can_share_their_messages(configured):
    acl.aclInit(configured(err_msg_mode="1"))
    on_another_thread(fails, 107001, "is 9", acl.aclrtSetDevice, 9)
    assert "`deviceId` is 9" in acl.aclGetRecentErrMsg()


def test_messages_that_nobody_reads_do_not_pile_up():
    for device in range(100, 200):
        fails(107001, "deviceId", acl.aclrtSetDevice, device)
    messages = acl.aclGetRecentErrMsg().splitlines()
    assert len(messages) == 64
    assert "is 199" in messages[0]


def test_the_last_value_of_each_run_of_constants():
    expected = {
        **{"ACL_UINT8": 4, "ACL_STRING": 13, "ACL_COMPLEX128": 17, "ACL_UINT1": 30, "ACL_FLOAT4_E1M2": 41},
        **{"ACL_FORMAT_FRACTAL_Z": 4, "ACL_FORMAT_NCDHW": 30, "ACL_FRACTAL_Z_3D": 33},
        **{"ACL_FORMAT_FRACTAL_NZ_C0_8": 54, "ACL_MEMCPY_INTER_DEVICE_TO_DEVICE": 7, "ACL_HOST": 1},
        **{"ACL_MEM_MALLOC_HUGE1G_ONLY_P2P": 7, "ACL_MEM_P2P_HUGE1G": 17, "ACL_STOP_ON_FAILURE": 1},
        **{"ACL_EVENT_RECORDED_STATUS_COMPLETE": 1, "ACL_STREAM_STATUS_COMPLETE": 0, "ACL_ENGINE_VECTOR": 2},
        **{"ACL_ERROR_NONE": 0, "ACLNN_SUCCESS": 0, "ACLNN_ERR_INNER_NULLPTR": 561103},
    }
    assert {name: getattr(acl, name) for name in expected} == expected


def test_importing_acl_loads_no_operator_and_no_backend():
    script = "import sys, ascgpu.acl; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "ascgpu.acl" in loaded
    assert not {"ascgpu.ops", "ascgpu.ir", "ascgpu.backends", "cupy", "ml_dtypes"} & set(loaded)


def test_operator_calls_are_found_late_and_their_errors_recorded():
    assert "aclnnAdd" in dir(acl)
    fails(161001, "`self`", acl.aclnnAddGetWorkspaceSize, None, None, None, None)
    assert acl.aclGetRecentErrMsg().startswith("aclnnAddGetWorkspaceSize: ")
    with pytest.raises(AttributeError, match=r"acl\.aclrtMallocPhysical is not implemented"):
        acl.aclrtMallocPhysical()


def test_a_misspelt_name_gets_a_guess():
    with pytest.raises(AttributeError, match="Did you mean `aclrtMemcpy`"):
        _ = acl.aclrtMemCpy
