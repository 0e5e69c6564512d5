"""Keeping a saved run from code that would play it differently.

Days played under edited rules would leave a log that neither version of the code can verify. So a log remembers which
code played it, and any other code must play it again from day 0, to the same digests, before it may add to it.
"""

from pathlib import Path

from ceosim.engine.store.disk_log import DiskLog
from ceosim.replays.run.history import History, OnDay
from ceosim.replays.run.source_hash import source_hash
from ceosim.replays.run.verify import require_same_play

# A reader cannot mark a log, so the process remembers for the next reader: the folder, the log's head and the code.
_checked: set[tuple[Path, bytes, str]] = set()


def require_playable(history: History) -> None:
    """Refuse to add to a saved run that this code plays differently. Each run pays for that once for each code."""
    log = history.log
    if log.played_by == source_hash():
        return
    if isinstance(log, DiskLog):
        require_same_play(history)
        log.mark_played_by(source_hash())
    else:
        log.played_by = None  # a log in memory is checked only if it is saved and then played on


def require_comparable(history: History, on_day: OnDay | None = None) -> None:
    """Refuse a what-if on a run that this code plays differently, since its arms would not be that run's."""
    history.require_same_rules("play it again")
    log = history.log
    saved = (log.folder.absolute(), log.head.chain, source_hash()) if isinstance(log, DiskLog) else None
    if source_hash() not in (log.played_by, history.checked_under) and saved not in _checked:
        require_same_play(history, on_day)
        history.checked_under = source_hash()
        if saved:
            _checked.add(saved)
