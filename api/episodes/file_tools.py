"""The file tools. This file's text is run inside the sandbox, so that no link in the workspace leads out of it.

It reads `[tool, arguments]` as JSON on stdin, and uses only the standard library of whichever Python is there.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

_MAX_LISTED = 200


def read_file(path: str, offset: int = 1, limit: int | None = None) -> str:
    """Some of a file's lines, numbered from 1."""
    first = max(int(offset), 1) - 1
    with _inside(path).open(errors="replace") as file:
        lines = islice(enumerate(file, 1), first, None if limit is None else first + max(int(limit), 0))
        return "".join(f"{number:6}\t{line}" for number, line in lines)


def write_file(path: str, content: str) -> str:
    """Create or replace a file. If the writing fails, as on a full disk, the file stays as it was."""
    target, data = _inside(path), content.encode()
    if target.is_dir():
        raise ValueError(f"{path} is a folder.")
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{os.urandom(6).hex()}.draft")
    try:
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise ValueError(f"{path} was not written: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)
    return f"Wrote {len(content):,} characters to {path}."


def edit_file(path: str, old_string: str, new_string: str) -> str:
    """Replace text that occurs exactly once in a file."""
    text = _inside(path).read_bytes().decode()
    if not old_string or text.count(old_string) != 1:
        raise ValueError(f"old_string must occur exactly once in {path}, and occurs {text.count(old_string)} times.")
    write_file(path, text.replace(old_string, new_string))
    return f"Edited {path}."


def search_files(pattern: str, path: str = ".", glob: str = "*") -> str:
    """The lines that match a regular expression, each with its file and number."""
    wanted, start = re.compile(pattern), _inside(path).relative_to(Path.cwd())
    files = sorted(start.rglob(glob)) if start.is_dir() else [start.resolve(strict=True).relative_to(Path.cwd())]
    return _listing(hit for file in files if file.is_file() for hit in _hits(file, wanted))


def glob_files(pattern: str) -> str:
    """The paths that match a pattern."""
    return _listing(map(str, sorted(Path().glob(pattern))))


def _inside(path: str) -> Path:
    if not (resolved := Path(path).resolve()).is_relative_to(Path.cwd()):
        raise ValueError(f"{path} is outside the workspace.")
    return resolved


def _hits(file: Path, wanted: re.Pattern[str]) -> Iterator[str]:
    with file.open(errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            if "\0" in line:
                return
            if wanted.search(line):
                yield f"{file}:{number}:{line.rstrip()}"


def _listing(lines: Iterable[str]) -> str:
    shown = list(islice(lines, _MAX_LISTED + 1))
    if len(shown) > _MAX_LISTED:
        shown[-1] = f"[only the first {_MAX_LISTED} are shown]"
    return "\n".join(shown) or "No matches."


if __name__ == "__main__":
    tool, arguments = json.load(sys.stdin)
    try:
        print(globals()[tool](**arguments), end="")
    except (OSError, ValueError, NotImplementedError, re.error) as error:
        sys.exit(str(error))
