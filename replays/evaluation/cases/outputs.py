"""The files that the steps write: checks to make before the work begins, and adding to a file as replies arrive."""

import os
from pathlib import Path

from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import append_whole, check_output


def require_new_file(path: Path) -> None:
    """Refuse a path that is taken, or at which nothing can be written."""
    if path.exists():
        raise Refused(f"{path} already exists. Choose another name, or delete it first.")
    check_output(path)


def has_content(path: Path) -> bool:
    """Whether there is anything at the path but an empty file."""
    return path.exists() and (path.is_dir() or path.stat().st_size > 0)


def append_lines(path: Path, lines: str) -> None:
    """Add all of the lines to a file, or none if the writing is interrupted or the disk fills."""
    if has_content(path):
        with path.open("rb") as file:
            file.seek(-1, os.SEEK_END)
            if file.read() != b"\n":  # an editor may leave the last line open
                lines = f"\n{lines}"
    append_whole(path, lines.encode())
