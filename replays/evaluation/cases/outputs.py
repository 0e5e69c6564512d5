"""The files that the steps write: checks to make before the work begins, and adding to a file as replies arrive."""

import os
from pathlib import Path

from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import write_whole
from ceosim.replays.output.destinations import check_file_can_be_written


def require_new_file(path: Path) -> None:
    """Refuse a path that is taken, or at which nothing can be written."""
    if path.exists():
        raise Refused(f"{path} already exists. Choose another name, or delete it first.")
    check_file_can_be_written(path)


def has_content(path: Path) -> bool:
    """Whether there is anything at the path but an empty file."""
    return path.exists() and (path.is_dir() or path.stat().st_size > 0)


def append_lines(path: Path, lines: str) -> None:
    """Add all of the lines to a file, or none if the writing is interrupted or the disk fills."""
    if not has_content(path):
        write_whole(path, lines.encode())
        return
    size = path.stat().st_size
    try:
        with path.open("ab+") as file:
            file.seek(size - 1)
            file.write((b"" if file.read(1) == b"\n" else b"\n") + lines.encode())  # an editor may leave a line open
    except BaseException:
        os.truncate(path, size)
        raise
