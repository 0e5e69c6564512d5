"""One pass over the log, from which every part of a post-mortem is gathered."""

from collections.abc import Iterator

from ceosim.domain.causes.blame import CAUSES
from ceosim.domain.causes.inquest import Counts, Inquest
from ceosim.domain.day.closing import DayClosed
from ceosim.domain.names import GROUPS
from ceosim.domain.play import Event
from ceosim.engine.progress import OnProgress
from ceosim.replays.reading.series import Series
from ceosim.replays.reading.why.estimates import Estimates
from ceosim.replays.reading.why.investments import Investments
from ceosim.replays.reading.why.margins import Margins
from ceosim.replays.reading.why.result import CauseTotal, Loss, Why
from ceosim.replays.reading.why.turning_points import turning_points
from ceosim.replays.reading.why.wording import MEANINGS
from ceosim.replays.run.history import History


def why(history: History, series: Series | None = None, on_progress: OnProgress | None = None) -> Why:
    """The post-mortem of a run, as far as it has been played. A caller that has read its series may pass them."""
    inquest = _open_inquest(history)
    world, series = inquest.world, series or Series(history)
    margins, investments, estimates = Margins(world), Investments(world), Estimates(world, history)
    for event in _applied(history, inquest):
        for reader in (margins, investments, estimates):
            reader.note(event)
        if on_progress and isinstance(event, DayClosed) and event.day:
            on_progress(event.day, history.log.head.day)
    departed, lost = (counts.sum(axis=(0, 1)).tolist() for counts in (inquest.departures, inquest.lost_leads))
    return Why(
        day=world.day,
        turning_points=turning_points(series, inquest, margins.best_selling_plans()),
        causes=[
            CauseTotal(cause=cause, meaning=MEANINGS[cause], departures=departures, lost_leads=leads)
            for cause, departures, leads in zip(CAUSES, departed, lost, strict=True)
        ],
        departures=_rows(inquest.departures),
        lost_leads=_rows(inquest.lost_leads),
        plan_margins=margins.by_plan(),
        group_margins=margins.by_group(),
        investments=investments.rows(),
        launched=round(world.business.quality_shift, 6),
        estimates=estimates.rows(),
    )


def departures(history: History) -> list[Loss]:
    """The subscribers who left, by day, group and cause."""
    return _rows(_finished_inquest(history).departures)


def lost_leads(history: History) -> list[Loss]:
    """The leads that never subscribed, by the day on which they were lost, group and cause."""
    return _rows(_finished_inquest(history).lost_leads)


def _open_inquest(history: History) -> Inquest:
    history.require_same_rules("say why its customers were lost")
    return Inquest(history.start.new_world(), history.log.head.day)


def _finished_inquest(history: History) -> Inquest:
    inquest = _open_inquest(history)
    for _ in _applied(history, inquest):
        pass
    return inquest


def _applied(history: History, inquest: Inquest) -> Iterator[Event]:
    """Each event, once the inquest has applied it. Edited rules would give wrong causes, so the digest is checked."""
    last_day = history.log.head.day
    for _, event in history.events():
        inquest.apply(event)
        if isinstance(event, DayClosed) and event.day == last_day and event.digest != inquest.world.digest():
            raise history.edited_rules(last_day)
        yield event


def _rows(counts: Counts) -> list[Loss]:
    columns = *counts.nonzero(), counts[counts > 0]
    return [
        Loss(day=day, group=GROUPS[group], cause=CAUSES[cause], count=count)
        for day, group, cause, count in zip(*(column.tolist() for column in columns), strict=True)
    ]
