"""Writing a file or a folder so that it is whole or absent, even if the writing is interrupted or the disk fills."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from ceosim.engine.errors import Refused


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` if the block ends well and is otherwise removed."""
    if path.exists() and not path.is_file():
        yield path  # a device or a pipe, such as /dev/stdout, must not be replaced
        return
    if path.is_symlink():
        path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(_draft_name())
    try:
        with _errors_naming(path, draft):
            yield draft
            _sync(draft)
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
        _sync_names(path.parent)
    finally:
        if draft.exists():
            draft.unlink()


def write_whole(path: Path, content: bytes) -> None:
    """Write a file whole, in place of any that is there."""
    with whole_file(path) as draft:
        draft.write_bytes(content)


def append_whole(path: Path, content: bytes) -> None:
    """Add to the end of a file: all of the content, or none of it. A file that is not there is made."""
    if not path.exists():
        write_whole(path, content)
        return
    size = path.stat().st_size
    try:
        with _errors_naming(path, path), path.open("ab") as file:
            file.write(content)
    except BaseException:
        with suppress(OSError):  # a file that could not be opened has not changed
            os.truncate(path, size)
        raise


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """An empty draft folder to fill, whose contents appear in `path` if the block ends well.

    A new folder appears in one step. One that exists keeps what it holds, and the finished entries are moved into it,
    all or none, in place of any files of the same names.
    """
    is_new = not path.exists()
    draft = (path.parent if is_new else path) / _draft_name()
    draft.parent.mkdir(parents=True, exist_ok=True)
    try:
        with _errors_naming(path, draft):
            draft.mkdir()
            yield draft
            for file in filter(Path.is_file, draft.rglob("*")):
                _sync(file)
            draft.rename(path) if is_new else _move_entries(draft, path)
        _sync_names(draft.parent)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def check_output(path: Path, *, folder: bool = False) -> None:
    """Refuse a place where a file, or a folder, cannot be written. Call it before the work that makes the contents."""
    if path.exists() and path.is_dir() != folder:
        raise Refused(f"{path} is {'not ' if folder else ''}a folder. Name a {'folder' if folder else 'file'}.")
    if path.exists() and not path.is_dir() and not path.is_file():
        return  # a device or a pipe
    place = path.resolve()
    home = next(each for each in (place, *place.parents)[0 if folder else 1 :] if each.exists())
    if not home.is_dir():
        raise Refused(f"{path} cannot be written, because {home} is not a folder.")
    if not can_write(home):
        raise Refused(f"{path} cannot be written, because the folder {home} is read-only.")


def can_write(path: Path) -> bool:
    """Whether this process may change a file, or add to a folder."""
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def is_draft(path: Path) -> bool:
    """Whether a file or a folder is unfinished work. A process that is killed leaves its draft behind."""
    return bool(re.fullmatch(r"\.[0-9a-f]{12}\.draft(-\w+)?", path.name))


def _draft_name() -> str:
    return f".{uuid4().hex[:12]}.draft"


def _move_entries(draft: Path, folder: Path) -> None:
    entries = sorted(draft.iterdir())
    (replaced := draft / _draft_name()).mkdir()
    with ExitStack() as undoing:
        for entry in entries:
            target = folder / entry.name
            moves = [(target, replaced / entry.name)] if target.is_file() else []
            for source, destination in (*moves, (entry, target)):
                undoing.callback(_move_back, source, destination)  # first, since an interruption can come at any time
                source.replace(destination)
        undoing.pop_all()


def _move_back(source: Path, destination: Path) -> None:
    if not source.exists():
        destination.replace(source)


@contextmanager
def _errors_naming(path: Path, draft: Path) -> Iterator[None]:
    """Make errors speak of the place that the user knows. A full disk's error names no file by itself."""
    try:
        yield
    except OSError as error:
        if error.errno:
            error.filename = str(error.filename or draft).replace(str(draft), str(path))
        raise


def _sync(file: Path) -> None:
    """Without this, a loss of power can leave the new name on an empty file."""
    with file.open("rb" if os.name == "posix" else "rb+") as opened:
        os.fsync(opened.fileno())


def _sync_names(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network drives cannot sync a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
