"""Telling the code that is running from any other, so that nobody has to remember to raise a version."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import xxhash


@cache
def source_hash() -> str:
    """A hash of all the source that a game's course or its tables can depend on."""
    roots = [Path(str(files(package))) for package in ("ceosim.domain", "ceosim.engine")]
    sources = [file for root in roots for file in root.rglob("*") if file.suffix in (".py", ".toml")]
    return xxhash.xxh3_64_hexdigest(b"".join(sorted(file.read_bytes() for file in sources)))
