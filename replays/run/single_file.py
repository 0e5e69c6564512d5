"""A whole run as one file: a copy of its log, which nothing holds open."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from ceosim.engine.errors import Refused
from ceosim.engine.store.disk_log import LOG_FILE
from ceosim.engine.store.whole_files import whole_file, whole_folder
from ceosim.replays.run.run import Run


def export_run(folder: Path, file: Path) -> None:
    """Write a run as one file, which is swapped in whole. The run may be open meanwhile."""
    with (
        whole_file(file) as draft,
        closing(sqlite3.connect(folder / LOG_FILE)) as log,
        closing(sqlite3.connect(draft)) as copy,
    ):
        log.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")


def exported_chain(file: Path) -> str | None:
    """The hash that stands for all of an export's entries, if it can be read."""
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?immutable=1", uri=True)) as log:
            return str(log.execute("SELECT lower(hex(chain)), MAX(position) FROM entries").fetchone()[0])
    except sqlite3.Error:
        return None


def import_run(file: Path, folder: Path) -> None:
    """Make a new run folder. Raises `Refused`, and leaves nothing, unless the file is a sound, playable run."""
    with whole_folder(folder) as draft:
        shutil.copyfile(file, draft / LOG_FILE)
        try:
            with Run.open(draft, writable=False) as run:
                for _ in run.log.entries():  # reading checks each against the chain
                    pass
                run.history.require_same_rules("play on")
        except Refused as refusal:
            cause = str(refusal).replace(str(draft / LOG_FILE), file.name).replace(str(draft), file.name)
            raise type(refusal)(cause) from None
        with closing(sqlite3.connect(draft / LOG_FILE)) as log:
            log.execute("PRAGMA journal_mode = WAL")
