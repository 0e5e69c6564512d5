"""A run's database: the 19 tables that a player may query."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import xxhash

from ceosim.domain.catalog import read_events
from ceosim.domain.views.tables.projectors import PROJECTORS
from ceosim.engine.sql.database import Database
from ceosim.engine.store.log import EventLog

TABLES_FILE = "tables.sqlite"


def open_tables(log: EventLog, folder: Path | None) -> Database:
    if folder is None:
        return Database(log, read_events, PROJECTORS)
    return Database(log, read_events, PROJECTORS, folder.absolute() / TABLES_FILE, _projecting_code())


@cache
def _projecting_code() -> str:
    """A hash of the source, so that nobody has to remember to raise a version for a stale cache to be noticed."""
    sources = [file for package in ("tables", "texts") for file in files(f"ceosim.domain.views.{package}").iterdir()]
    sources.append(files("ceosim.engine.sql") / "projection.py")
    contents = sorted(file.read_bytes() for file in sources if file.name.endswith((".py", ".toml")))
    return xxhash.xxh3_64_hexdigest(b"".join(contents))
