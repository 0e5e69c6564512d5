"""A run's database: the 19 tables that a player may query."""

from pathlib import Path

from ceosim.domain.catalog import read_events
from ceosim.domain.views.tables.projectors import PROJECTORS
from ceosim.engine.sql.database import Database
from ceosim.engine.sql.past import PastDatabase
from ceosim.engine.store.log import EventLog
from ceosim.replays.run.source_hash import source_hash

TABLES_FILE = "tables.sqlite"


def open_tables(log: EventLog, folder: Path | None) -> Database:
    """The tables of a log, cached in the run's folder if it has one."""
    if folder is None:
        return Database(log, read_events, PROJECTORS)
    return Database(log, read_events, PROJECTORS, folder.absolute() / TABLES_FILE, source_hash())


def open_past_tables(log: EventLog) -> PastDatabase:
    """The tables of a log, to be moved among its past days."""
    return PastDatabase(log, read_events, PROJECTORS)
