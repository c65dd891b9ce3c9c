"""Loading models. A load that fails changes nothing."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from ...errors import AclError, type_name
from ...status import Status
from ..arguments import integer, invalid
from .descriptions import bytes_of
from .model_files import MAX_BYTES, models_in, parse, refusal_of_om
from .models import MODELS, Model

__all__ = ["aclopLoad", "aclopSetMaxOpQueueNum", "aclopSetModelDir"]

_DEPTH = 2


def aclopLoad(model: Any, modelSize: int | None = None) -> None:
    """Load `--singleop` JSON from text, a buffer or a pinned address."""
    content = bytes_of(
        "model", model.encode(errors="replace") if isinstance(model, str) else model, modelSize
    )
    _add(models_in(parse(content, "`model`"), "aclopLoad"))


def aclopSetModelDir(modelDir: str | os.PathLike[str]) -> None:
    """Load the `--singleop` JSON files in a directory and two levels below it. It is called once."""
    if not isinstance(modelDir, str | os.PathLike):
        raise invalid(f"`modelDir` must be a path, not {type_name(modelDir)}")
    with MODELS.lock:
        if MODELS.directory is not None:
            problem = (
                f"aclopSetModelDir has been called already, for {MODELS.directory}; use aclopLoad for more"
            )
            raise AclError(Status.ACL_ERROR_REPEAT_INITIALIZE, problem)
        try:
            models = _models_under(Path(modelDir), _DEPTH)
        except (OSError, ValueError) as error:
            raise AclError(
                Status.ACL_ERROR_READ_MODEL_FAILURE, f"`modelDir` cannot be read: {error}"
            ) from None
        if not models:
            problem = f"`modelDir`: there is no --singleop JSON in {modelDir} or {_DEPTH} levels below it"
            raise AclError(Status.ACL_ERROR_READ_MODEL_FAILURE, problem)
        _add(models)
        MODELS.directory = str(modelDir)


def _models_under(directory: Path, depth: int) -> list[Model]:
    entries = sorted(each for each in directory.iterdir() if not each.name.startswith("."))
    files = {
        suffix: [each for each in entries if each.suffix.lower() == suffix and each.is_file()]
        for suffix in (".json", ".om")
    }
    models = [model for path in files[".json"] for model in _models_of(path)]
    if files[".om"] and not models:
        raise refusal_of_om(str(files[".om"][0]))
    below = (each for each in entries if depth and each.is_dir())
    return models + [model for each in below for model in _models_under(each, depth - 1)]


def _models_of(path: Path) -> list[Model]:
    with path.open("rb") as file:
        document = parse(file.read(MAX_BYTES + 1), str(path))
    is_settings = isinstance(document, dict) and "op" not in document  # such as acl.json, or atc's reports
    return [] if is_settings else models_in(document, str(path))


def _add(models: list[Model]) -> None:
    with MODELS.lock:
        MODELS.loaded |= {model.signature: model for model in models}


def aclopSetMaxOpQueueNum(maxOpNum: int) -> None:
    """Bound the models that are compiled or selected. Those least recently used go first."""
    with MODELS.lock:
        MODELS.limit = integer("maxOpNum", maxOpNum, 1, Status.ACL_ERROR_INVALID_MAX_OPQUEUE_NUM_CONFIG)
        MODELS.trim()
