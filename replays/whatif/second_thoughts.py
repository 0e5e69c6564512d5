"""Other ways in which a recorded decision could have been made: not at all, less of it, or more of it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ceosim.domain.catalog import TOOLS
from ceosim.engine.errors import Refused
from ceosim.replays.whatif.recording import RecordedCall, RecordedDeals, RecordedSetting, Recording
from ceosim.replays.whatif.settings import Key, as_arguments

Instead = Literal["leave_out", "less", "more"]

_SHARE_OF_A_MOVE: dict[Instead, float] = {"less": 0.5, "more": 1.5}
SHARE_OF_AN_OFFER: dict[Instead, float] = {"less": 0.8, "more": 1.25}
_WHOLE_NUMBER_TOOLS = ("set_model_tiers", "set_capacity_tier", "set_usage_quotas")


class SecondThought(Struct, frozen=True):
    """One decision, made another way."""

    decision: Sequence[RecordedCall]
    instead: Instead = "leave_out"
    replacement: Sequence[RecordedCall] = ()

    @property
    def day(self) -> int:
        return self.decision[0].day

    @property
    def position(self) -> int:
        """Where the decision stands in the log, which identifies it."""
        return self.decision[0].position

    def applied_to(self, recording: Recording, until: int) -> Recording:
        """The recording from this day up to another, with the decision replaced."""
        swapped = dict.fromkeys(call.position for call in self.decision) | {
            call.position: call for call in self.replacement
        }
        steps = (swapped.get(step.position, step) for step in recording.steps if self.day <= step.day < until)
        return replace(recording, steps=[step for step in steps if step])


def with_net_settings(recording: Recording) -> Recording:
    """The same game, with each day's calls of one setting tool merged into the last of them.

    A setting that is moved and put back on one day is then no change, and cannot cancel a change that came before it.
    """
    merged: dict[tuple[int, str], RecordedSetting] = {}
    for step in recording.steps:
        if isinstance(step, RecordedSetting):
            earlier = merged.get((step.day, step.call.tool))
            merged[step.day, step.call.tool] = _merged(earlier, step) if earlier else step
    kept = {setting.position: setting for setting in merged.values() if setting.changes}
    steps = (kept.get(step.position) if isinstance(step, RecordedSetting) else step for step in recording.steps)
    return replace(recording, steps=[step for step in steps if step])


def in_other_measure(decision: Sequence[RecordedCall], instead: Instead) -> SecondThought | None:
    """Less or more of a decision, or None where that means nothing or is not allowed."""
    replacement = [other for call in decision if (other := _in_other_measure(call, instead))]
    return SecondThought(decision, instead, replacement) if replacement else None


def days_in_force(recording: Recording, until: int) -> dict[int, int]:
    """For the position of each setting, how long the longest-lived of its changes stood."""
    next_change: dict[Key, int] = defaultdict(lambda: until)
    lasted = {}
    for step in reversed(recording.steps):
        if isinstance(step, RecordedSetting) and step.day < until:
            lasted[step.position] = max(next_change[key] for key in step.changes) - step.day
            next_change.update(dict.fromkeys(step.changes, step.day))
    return lasted


def oddness(decisions: Sequence[Sequence[RecordedCall]], lasted: dict[int, int]) -> Iterator[float]:
    """How far each decision stands out before any is played: a big move, of a lever seldom moved so far, that lasts."""
    sizes = [_size(decision[0]) for decision in decisions]
    habits = Counter((decision[0].call.tool, round(size, 1)) for decision, size in zip(decisions, sizes, strict=True))
    for decision, size in zip(decisions, sizes, strict=True):
        first = decision[0]
        yield size * math.log(2 + lasted.get(first.position, 1)) / math.sqrt(habits[first.call.tool, round(size, 1)])


def _size(call: RecordedCall) -> float:
    """From 0 to 1: the share of a setting's values that moved. A purchase counts in full, and talk for less."""
    if isinstance(call, RecordedSetting):
        moves = [(before or 0, after or 0) for before, after in call.changes.values()]
        return sum(abs(after - before) for before, after in moves) / (sum(map(max, moves)) or 1)
    return 0.5 if isinstance(call, RecordedDeals) else 0.1 if call.call.tool == "post_social_media" else 1.0


def _merged(earlier: RecordedSetting, later: RecordedSetting) -> RecordedSetting:
    changes = dict(earlier.changes)
    for key, (before, after) in later.changes.items():
        changes[key] = changes.get(key, (before, after))[0], after
    scopes = tuple(dict.fromkeys(earlier.scopes + later.scopes))
    return replace(later, scopes=scopes, changes={key: move for key, move in changes.items() if move[0] != move[1]})


def _in_other_measure(call: RecordedCall, instead: Instead) -> RecordedCall | None:
    if isinstance(call, RecordedSetting):
        return _setting_in_other_measure(call, _SHARE_OF_A_MOVE[instead])
    if isinstance(call, RecordedDeals) and any(deal.offerings for deal in call.deals):
        share = SHARE_OF_AN_OFFER[instead]
        deals = [
            replace(deal, offerings=[(plan, round(price * share, 2)) for plan, price in deal.offerings or ()])
            for deal in call.deals
        ]
        return replace(call, deals=deals)
    return None


def _setting_in_other_measure(call: RecordedSetting, share: float) -> RecordedSetting | None:
    values: dict[Key, float] = {}
    for key, (before, after) in call.changes.items():
        value = max(0.0, (before or 0) + share * ((after or 0) - (before or 0)))
        if call.call.tool in _WHOLE_NUMBER_TOOLS:  # halves round away from what was done
            values[key] = math.ceil(value) if value > (after or 0) else math.floor(value)
        else:
            values[key] = round(value, 4)
    if any(all(values[key] == (move[end] or 0) for key, move in call.changes.items()) for end in (0, 1)):
        return None  # the same as leaving it out, or as what was done
    try:
        TOOLS[call.call.tool].parse(as_arguments(values, tuple({key[1] for key in values})))
    except Refused:
        return None
    return replace(call, changes={key: (before, values[key]) for key, (before, _) in call.changes.items()})
