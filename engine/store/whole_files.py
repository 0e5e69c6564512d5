"""Writing a file or a folder so that it is whole or absent, even if the writing is interrupted or the disk fills."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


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
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(path)  # the name that the user knows
        raise
    finally:
        if draft.exists():
            draft.unlink()


def write_whole(path: Path, content: bytes) -> None:
    """Write a file whole, in place of any that is there."""
    with whole_file(path) as draft:
        draft.write_bytes(content)


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """An empty draft folder to fill, whose contents appear in `path` if the block ends well.

    A new folder appears in one step. One that exists keeps what it holds, and the finished entries are moved into it
    one by one, in place of any files of the same names.
    """
    is_new = not path.exists()
    draft = (path.parent if is_new else path) / _draft_name()
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.mkdir()
    try:
        yield draft
        if is_new:
            draft.rename(path)
        else:
            for entry in list(draft.iterdir()):
                entry.replace(path / entry.name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _draft_name() -> str:
    return f".{uuid4().hex[:12]}.draft"
