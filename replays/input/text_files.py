"""Reading the files that users bring, with a limit on their size and a plain refusal for what cannot be read."""

import io
from pathlib import Path

from ceosim.domain.names import MAX_INPUT_BYTES
from ceosim.engine.errors import Refused

MAX_TEXT_BYTES = 64 * 2**20


def read_input(path: Path) -> bytes:
    """The bytes of a small file or pipe that goes into a game: a scenario, a plan or a submission."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_INPUT_BYTES + 1)
    except OSError as error:
        raise Refused(f"cannot read {path}: {error.strerror}.") from None
    if len(content) > MAX_INPUT_BYTES:
        raise Refused(f"{path} is past the limit of {MAX_INPUT_BYTES >> 20} MiB.")
    return content


def read_text(path: Path, save_as: str = "UTF-8") -> str:
    """The text of a file that may be large, such as results or cases."""
    require_file(path)
    return as_text(path.read_bytes(), path, save_as)


def require_file(path: Path) -> None:
    """Refuse a path that is no file, or one that is too large to read."""
    if not path.is_file():
        raise Refused(f"{path} is not a file." if path.exists() else f"{path} does not exist.")
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise Refused(f"{path} is larger than the limit of {MAX_TEXT_BYTES >> 20} MiB.")


def as_text(content: bytes, path: Path, save_as: str = "UTF-8") -> str:
    """A file's bytes as UTF-8 text, without any byte order mark, and with every kind of line ending as a newline."""
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise Refused(f"{path} is not UTF-8 text. Save it as {save_as}.") from None


def line_at(text: str, byte: int) -> int:
    """The number of the line that holds a byte. msgspec's errors count bytes, and people count lines."""
    return text.encode().count(b"\n", 0, byte) + 1
