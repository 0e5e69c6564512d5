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
    """The tables of a log, cached in the run's folder if it has one."""
    if folder is None:
        return Database(log, read_events, PROJECTORS)
    return Database(log, read_events, PROJECTORS, folder.absolute() / TABLES_FILE, _projecting_code())


@cache
def _projecting_code() -> str:
    """A hash of all the source that a projector can reach, which is the key of the cache.

    Projectors call the methods of events, and those may call anything in their own layer or the one below.
    """
    roots = [Path(str(files(package))) for package in ("ceosim.domain", "ceosim.engine")]
    sources = [file for root in roots for file in root.rglob("*") if file.suffix in (".py", ".toml")]
    return xxhash.xxh3_64_hexdigest(b"".join(sorted(file.read_bytes() for file in sources)))
