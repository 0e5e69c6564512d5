"""Each track's score for one game. Both run from 0 to about 100, so that neither is inert in the composite."""

import math
from collections import Counter

from ceosim.domain.catalog import read_events
from ceosim.domain.controls.plans import ConfigChanged
from ceosim.domain.controls.targeting import TargetingChanged
from ceosim.domain.notes.journal import CommandHandled, ForecastsMade, MemoRecorded
from ceosim.domain.notes.scripts import CodeKept
from ceosim.engine.store.codec import encode
from ceosim.engine.store.log import EventLog, Kind

_NO_DEED = (CommandHandled, MemoRecorded, ForecastsMade, CodeKept)


def planning_score(cash: float, opening_cash: float, full_score_cash: float) -> float:
    """Each doubling of cash is worth the same. There is no cap, so the top of the board cannot saturate."""
    return 100 * math.log(max(cash, opening_cash) / opening_cash) / math.log(full_score_cash / opening_cash)


def execution_score(played: EventLog, flawless: EventLog) -> float:
    """Of all that either game did, the share that both did on the same day."""
    done, planned = _deeds(played), _deeds(flawless)
    return 100 * (done & planned).total() / max(1, (done | planned).total())


def _deeds(log: EventLog) -> Counter[tuple[int, bytes]]:
    """What each tool call did to the world. Setting the same values twice on a day does nothing more."""
    deeds: Counter[tuple[int, bytes]] = Counter()
    for entry in log.entries():
        if entry.kind != Kind.COMMAND:
            continue
        if events := [event for event in read_events(entry.payload) if not isinstance(event, _NO_DEED)]:
            deed = entry.day, encode(events)
            deeds[deed] = 1 if isinstance(events[0], ConfigChanged | TargetingChanged) else deeds[deed] + 1
    return deeds
