"""The difficulty gate: a case is worth reviewing only if a chosen solver does badly on it."""

from collections.abc import Sequence

import msgspec

from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.evaluation.cases.case import Case
from ceosim.replays.evaluation.cases.faults import some_of
from ceosim.replays.evaluation.cases.rating import SOLVING_CHECKLIST, Rating, by_answer, checklist_share


class Gated(msgspec.Struct, frozen=True):
    """A case with the solver's share of its checklist, and whether it is kept."""

    case: str
    checklist: float
    kept: bool


def gate(cases: Sequence[Case], ratings: Sequence[Rating], solver: str) -> list[Gated]:
    """Keeps a case where the solver met under 60% of the checklist, as the mean over its ratings."""
    authors = {rating.author.casefold(): rating.author for rating in ratings}
    if solver.casefold() not in authors:
        raise unknown_name("solver", solver, authors.values())
    own = [rating for rating in ratings if rating.author.casefold() == solver.casefold()]
    if len({rating.model_labelled for rating in own}) > 1:
        raise Refused("people's ratings are never pooled with a model's. Give the gate one kind or the other.")
    shares = {case.casefold(): checklist_share(group) for (case, _), group in by_answer(own).items()}
    if unrated := [case.id for case in cases if case.id.casefold() not in shares]:
        raise Refused(f"{solver!r} has no rating on {some_of(unrated)}, so the gate cannot tell how hard that is.")
    in_order = [(case.id, shares[case.id.casefold()]) for case in cases]
    return [Gated(case, float(share), share < SOLVING_CHECKLIST) for case, share in in_order]
