import pytest

import ascgpu


def test_values_ignore_case_and_outer_spaces(monkeypatch):
    monkeypatch.setenv("ASCGPU_BACKEND", " NumPy ")
    monkeypatch.setenv("ASCGPU_CHIP", "DAV-2201")
    monkeypatch.setenv("ASCGPU_CHECK", "")
    settings = ascgpu.settings()
    assert (settings.backend, settings.chip, settings.check) == ("numpy", "Ascend910B1", "on")


def test_configure_overrides_and_nests(monkeypatch):
    monkeypatch.setenv("ASCGPU_CHECK", "warn")
    with ascgpu.configure(check="off", backend="numpy"):
        with ascgpu.configure(check="on"):
            assert ascgpu.settings().check == "on"
        assert ascgpu.settings().check == "off"
    assert ascgpu.settings().check == "warn"


def test_an_unknown_value_changes_nothing_and_lists_the_known_ones(monkeypatch):
    with pytest.raises(ascgpu.ConfigError, match="auto, cupy, native, numpy"):
        ascgpu.configure(check="off", backend="tpu")
    assert ascgpu.settings().check == "on"
    monkeypatch.setenv("ASCGPU_CHIP", "Ascend1")
    with pytest.raises(ascgpu.ConfigError, match="ASCGPU_CHIP is 'Ascend1'"):
        ascgpu.settings()


def test_a_dict_can_stand_in_for_the_environment(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("os.environ", {"ASCGPU_CHECK": "full", "ASCGPU_BACKEND": "numpy"})
        assert ascgpu.settings().check == "full"
