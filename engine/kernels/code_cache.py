"""Machine code in the user's cache folder. Numba's own cache watches only a kernel's file, and so can be stale."""

import logging
import os
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
import platformdirs
import xxhash

from ceosim.engine.diagnostics import log_diagnostic
from ceosim.engine.kernels.machine_code import MachineCode

_CHECKSUM_BYTES = 16


def load(name: str) -> MachineCode | None:
    """The code that is kept under a name. If there is none, the user is told of the wait for it to be compiled."""
    with suppress(OSError):
        content = _file(name).read_bytes()
        checksum, stored = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        if checksum == _checksum(name, stored):  # spoilt machine code could crash or miscount
            return msgspec.msgpack.decode(stored, type=MachineCode)
    _announce_compiling(_folder())
    return None


def save(name: str, code: MachineCode) -> None:
    """Keep code under a name, if the folder allows. A file that is read while half written fails its checksum."""
    stored = msgspec.msgpack.encode(code)
    try:
        _folder().mkdir(parents=True, exist_ok=True)
        _file(name).unlink(missing_ok=True)
        _file(name).write_bytes(_checksum(name, stored) + stored)
    except OSError as error:
        _announce_not_kept(_folder(), error.strerror)


def _checksum(name: str, stored: bytes) -> bytes:
    """It covers the name, so that another kernel's file does not pass."""
    return xxhash.xxh3_128_digest(name.encode() + stored)


def _file(name: str) -> Path:
    return _folder() / f"{name}.kernel"


def _folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("ceosim")) / "kernels"


@cache
def _announce_compiling(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        _announce_not_kept(folder, error.strerror)
    else:
        log_diagnostic(
            "Compiling the rules for this machine. This happens once, and takes under a minute.", logging.WARNING
        )


@cache
def _announce_not_kept(folder: Path, cause: str | None) -> None:
    log_diagnostic(
        f"The compiled rules cannot be kept in {folder} ({cause}), so every start compiles them, for up to a minute. "
        "Set NUMBA_CACHE_DIR to a folder that can be written.",
        logging.WARNING,
    )
