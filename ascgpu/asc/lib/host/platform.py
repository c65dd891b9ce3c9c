"""The chip that a tiling is for."""

from __future__ import annotations

from ....chips import BY_NAME, Chip
from ....config import requested
from ....errors import ConfigError


class PlatformAscendC:
    def __init__(self, soc_version: str | None = None) -> None:
        """Without a name, it stands for whichever chip is in force when it is used."""
        by_name = {name.lower(): chip for name, chip in BY_NAME.items()}
        if soc_version is not None and soc_version.lower() not in by_name:
            raise ConfigError(f"{soc_version!r} is no known chip; use {', '.join(BY_NAME)}")
        self._chip = None if soc_version is None else by_name[soc_version.lower()]

    @property
    def chip(self) -> Chip:
        return self._chip or BY_NAME[requested().chip]


class PlatformAscendCManager:
    @staticmethod
    def get_instance(soc_version: str | None = None) -> PlatformAscendC:
        return PlatformAscendC(soc_version)


def get_ascendc_platform() -> PlatformAscendC:
    return PlatformAscendC()
