"""Cutting the cases of one day."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ceosim.engine.errors import unknown_name
from ceosim.replays.evaluation.cases.case import DOMAINS, FEWEST_CRITERIA, Case, Origin, rejections
from ceosim.replays.evaluation.cases.cutting.checklist import Criterion, checklist, criterion
from ceosim.replays.evaluation.cases.cutting.levers import levers
from ceosim.replays.evaluation.cases.cutting.situation import situation
from ceosim.replays.evaluation.cases.cutting.view import look
from ceosim.replays.run.player import Player
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.alternatives import effects_of_alternatives

# A sure saving of a few dollars is clear of zero, and still nothing that a board would ask about.
LEAST_SHARE_OF_CASH = 0.001


class Cut(NamedTuple):
    """The cases that were cut, and what could not be cut."""

    cases: list[Case]
    not_cut: dict[str, str]  # why, by the id that the case would have had


def cut_day(
    run: Run,
    day: int,
    domains: Sequence[str],
    *,
    horizon_days: int,
    futures: int,
    workers: int | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Cut:
    """Cut cases in the given domains from one day of a run."""
    assert run.folder
    with run.branch(day) as start:
        until = min(day + horizon_days, start.world.scenario.days)
        origin = Origin(run.folder.as_posix(), day, until, start.world.digest(), start.world.scenario.rules)
        view = look(Player(start))
        by_domain = {domain: levers(view, domain) for domain in domains}
        # Domains share levers, and a move is played once.
        moves = {move.asked_for: move.calls for found in by_domain.values() for one in found for move in one.moves}
        played = effects_of_alternatives(
            start, list(moves.values()), until=until, futures=futures, workers=workers, on_progress=on_progress
        )
    effects, least_dollars = dict(zip(moves, played, strict=True)), LEAST_SHARE_OF_CASH * view.board["cash"]
    cut = Cut([], {})
    for domain, tried in by_domain.items():
        found = (criterion(one, [effects[move.asked_for] for move in one.moves], least_dollars) for one in tried)
        criteria = checklist(filter(None, found))
        case = Case(
            f"{run.folder.resolve().name}-day{day}-{domain}",
            domain,
            situation(view, domain, until),
            tuple(one.text for one in criteria),
            origin=origin,
            evidence=tuple(one.evidence for one in criteria),
        )
        if cause := _shortfall(criteria, len(tried)) or "; ".join(rejections(case)):
            cut.not_cut[case.id] = cause
        else:
            cut.cases.append(case)
    return cut


def _shortfall(criteria: Sequence[Criterion], tried: int) -> str | None:
    if len(criteria) < FEWEST_CRITERIA:
        return f"{len(criteria)} of {tried} levers had a clear effect, and a checklist needs {FEWEST_CRITERIA}"
    if not criteria[0].asks_for_action:
        return "no move clearly gains cash, so an empty answer would meet the whole checklist"
    return None


def checked_domains(names: Sequence[str] | None) -> list[str]:
    """The named domains without repeats, or all of them if none is named."""
    domains = list(dict.fromkeys(name.casefold() for name in names or DOMAINS))
    for name in domains:
        if name not in DOMAINS:
            raise unknown_name("domain", name, DOMAINS)
    return domains
