"""The user's list of models."""

from dataclasses import replace
from pathlib import Path

from inkprop.model.errors import InkpropError
from inkprop.model.library import folders
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import SUFFIX, Description, describe, load_model, save_model


def new_path(name: str) -> Path:
    return folders.with_folder(folders.new_path("models", SUFFIX, name))


def add(model: Model) -> Path:
    path = new_path(model.name)
    save_model(model, path)
    return path


def holds(path: Path) -> bool:
    return path.resolve().parent == (folders.home() / "models").resolve()


def saved() -> tuple[dict[Path, Description], list[str]]:
    """The models, oldest first, and a message for each damaged file. Those are left in place."""
    models, problems = {}, []
    for path in folders.files("models", SUFFIX):
        try:
            models[path] = describe(path)
        except InkpropError as error:
            problems.append(str(error))
    return models, problems


def rename(path: Path, name: str) -> None:
    save_model(replace(load_model(path), name=name), path)


def unused_name(stem: str, taken: set[str]) -> str:
    names = (stem if number == 1 else f"{stem} {number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)
