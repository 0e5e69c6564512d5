"""Checks of where a result will be written, made before the work that produces it."""

import os
from pathlib import Path

from ceosim.engine.errors import Refused


def check_file_can_be_written(path: Path) -> None:
    """Refuse a folder, and a path whose folder cannot be made or written to."""
    if path.is_dir():
        raise Refused(f"{path} is a folder. Give the name of a file.")
    if path.is_file() or not path.exists():  # a device or a pipe needs nothing of its folder
        check_folder_can_be_written(path.resolve().parent, path)


def check_different_files(**paths_by_option: Path | None) -> None:
    """Refuse two options of a command that name one file."""
    options: dict[Path, str] = {}
    for option, path in paths_by_option.items():
        if path and (other := options.setdefault(path.resolve(), option)) != option:
            raise Refused(f"--{other} and --{option} both name {path}. Give each a file of its own.")


def check_folder_can_be_written(folder: Path, destination: Path) -> None:
    """Refuse `destination` unless `folder` can be written to, or can be made."""
    nearest = next(each for each in (folder, *folder.resolve().parents) if each.exists())
    if not nearest.is_dir():
        raise Refused(f"{destination} cannot be written, because {nearest} is a file and not a folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise Refused(f"{destination} cannot be written, because the folder {nearest} is read-only.")
