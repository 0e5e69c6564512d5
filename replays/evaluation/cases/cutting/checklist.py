"""From the effects of a lever's moves to a criterion, and from criteria to a checklist."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ceosim.replays.evaluation.cases.case import FEWEST_CRITERIA, MOST_CRITERIA, Evidence
from ceosim.replays.evaluation.cases.cutting.levers import Lever
from ceosim.replays.whatif.result import Effect


class Criterion(NamedTuple):
    """One line of a checklist, with the evidence for it."""

    text: str
    evidence: Evidence

    @property
    def asks_for_action(self) -> bool:
        return self.evidence.mean > 0


def criterion(lever: Lever, effects: Sequence[Effect], least_dollars: float) -> Criterion | None:
    """The best move that clearly gains. Failing that, a warning of what clearly loses."""
    clear = [
        (move, Evidence(tuple(map(str, move.calls)), effect.mean, effect.low, effect.high))
        for move, effect in zip(lever.moves, effects, strict=True)
        if effect.low is not None and effect.high is not None
        if (effect.low > 0 or effect.high < 0) and abs(effect.mean) >= least_dollars
    ]
    if not clear:
        return None
    clear.sort(key=lambda pair: pair[1].mean)
    (worst, its_loss), (best, its_effect) = clear[0], clear[-1]
    if its_effect.mean > 0:
        return Criterion(best.asked_for, its_effect)
    if lever.kept and len(clear) == len(lever.moves) > 1:
        return Criterion(lever.kept, its_effect)
    return Criterion(worst.warned_of, its_loss)


def checklist(criteria: Iterable[Criterion]) -> list[Criterion]:
    """Actions, then warnings, each by size. Silence meets a warning, so they outnumber actions only to make five."""
    by_size = sorted(criteria, key=lambda one: -abs(one.evidence.mean))
    actions = [one for one in by_size if one.asks_for_action]
    warnings = [one for one in by_size if not one.asks_for_action]
    return (actions + warnings[: max(len(actions), FEWEST_CRITERIA - len(actions))])[:MOST_CRITERIA]
