"""The few days on which a run turned, each told in a sentence or two with its figures."""

from collections.abc import Iterator

import numpy as np

from ceosim.domain.causes.blame import CAUSES
from ceosim.domain.causes.inquest import Counts, Inquest
from ceosim.domain.names import GROUP_COUNT, GROUPS, MONTH_DAYS, PLANS
from ceosim.replays.output.labels import counted, mean_count
from ceosim.replays.output.money import dollars
from ceosim.replays.reading.series import COSTS, INCOME, Column, Series
from ceosim.replays.reading.why.result import Turn, TurningPoint
from ceosim.replays.reading.why.wording import leading_causes, listed

_NOTABLE_FALL = 0.1  # as a share of the peak
_NOTABLE_GROUND = 0.05  # in quality: about a ninth of the span of what a customer may require
_COSTS_NAMED = 3
_COST_NAMES = {
    "lead_acquisition_cost": "leads",
    "research_project": "R&D projects",
    "market_research": "market research",
    "group_research": "studies",
}

_Told = Iterator[tuple[int, Turn, str]]


def turning_points(series: Series, inquest: Inquest, best_selling_plans: list[int]) -> list[TurningPoint]:
    """The turning points of a run whose events have all been applied, in the order of their days."""
    race = _race(series, inquest, best_selling_plans)
    told = [*_start(series, inquest), *race, *_subscribers(series, inquest), *_cash(series, inquest)]
    points = [TurningPoint(day=day, kind=kind, text=text) for day, kind, text in told]
    return sorted(points, key=lambda point: point["day"])


def _start(series: Series, inquest: Inquest) -> _Told:
    last_day, leads, sign_ups = series.days - 1, int(series.total("leads").sum()), series.total("sign_ups")
    if sign_ups.any():
        day = int(sign_ups.nonzero()[0][0])
        won = f"Over the run, {sign_ups.sum():,.0f} of {counted(leads, 'lead')} subscribed."
        yield day, "first_sign_up", f"The first customer subscribed on day {day}. {won}{_lost(inquest.lost_leads)}"
    elif leads:
        none = f"By day {last_day}, {counted(leads, 'lead')} had come and none had subscribed."
        yield last_day, "no_sign_ups", none + _lost(inquest.lost_leads)
    else:
        spent = -series.booked("advertising").sum()
        reason = f"for {dollars(spent)} of advertising" if spent else "since nothing was spent on advertising"
        yield last_day, "no_leads", f"By day {last_day} no lead had come, {reason}."


def _race(series: Series, inquest: Inquest, best_selling_plans: list[int]) -> _Told:
    """The day from which the plan that sold most in the largest group fell behind, if it ever did by much."""
    last_day, sizes = series.days - 1, series.by_group("subscribers").sum(axis=0)
    if not sizes.any():
        return
    group = int(sizes.argmax())
    plan, standings = best_selling_plans[group], inquest.mornings[group::GROUP_COUNT]
    served_until = min(last_day, int(series.by_group("subscribers")[:, group].nonzero()[0][-1]) + 1)
    lost = standings["ground_lost"][: served_until + 1, plan]
    if lost.max() < _NOTABLE_GROUND:
        return
    worst = int(lost.argmax())
    best = int(np.flatnonzero(lost[:worst] == 0)[-1])
    rises = np.diff(standings["launched"][best : worst + 1])  # a day's launch shows on the next morning
    text = (
        f"From day {best} rivals gained ground. By day {worst} their launches had raised what {GROUPS[group]} requires "
        f"by {rises.sum():.2f}, and plan {PLANS[plan]} had made up {max(0.0, rises.sum() - lost[worst]):.2f} of that. "
        f"The largest rise, of {rises.max():.2f}, came on day {best + rises.argmax()}."
    )
    yield best, "ground_lost", text


def _subscribers(series: Series, inquest: Inquest) -> _Told:
    subscribers, last_day = series.total("subscribers"), series.days - 1
    peak_day, peak = int(subscribers.argmax()), int(subscribers.max())
    if not peak or subscribers[last_day] == peak:
        return
    revenue = f"with {dollars(series.total('mrr')[peak_day])} of monthly revenue"
    yield peak_day, "subscribers_peak", f"Subscribers peaked at {peak:,} on day {peak_day}, {revenue}."
    after = subscribers[peak_day:]
    if after.min() > (1 - _NOTABLE_FALL) * peak:
        return
    began = peak_day + int(np.argmax(after < peak))
    until = peak_day + int(np.argmax(after <= max(after.min(), peak / 2)))
    days, sign_ups, departures = slice(began, until + 1), series.total("sign_ups"), inquest.departures_by_closing()
    left = departures[days]
    text = (
        f"The decline began on day {began}. By day {until} subscribers were down to {subscribers[until]:,.0f}: "
        f"{sign_ups[days].sum():,.0f} had joined and {left.sum():,} had left, over {_causes(left)}."
    )
    yield began, "decline", text + _inflow(series, inquest, began, until)
    if not subscribers[last_day]:
        day = int(subscribers.nonzero()[0][-1]) + 1
        left = departures[until + 1 :]
        rest = f" The {left.sum():,} who left after day {until} did so over {_causes(left)}." if left.any() else ""
        yield day, "last_departure", f"The last subscriber left on day {day}.{rest}"


def _inflow(series: Series, inquest: Inquest, began: int, until: int) -> str:
    """A decline that attrition leads is really a want of sign-ups, so they are held against the month before it."""
    spans = slice(max(1, began - MONTH_DAYS), began), slice(began, until + 1)
    leads_before, leads = (series.total("leads")[days] for days in spans)
    won_before, won = (series.total("sign_ups")[days].sum() for days in spans)
    if not leads.any():
        return " No lead came in that time."
    if not leads_before.any():
        return ""
    return (
        f" Against the month before, leads went from {_daily(leads_before)} a day to {_daily(leads)}, and "
        f"sign-ups from {won_before / leads_before.sum():.0%} of leads to {won / leads.sum():.0%}."
    ) + _lost(inquest.lost_leads[spans[1]])


def _daily(counts: Column) -> str:
    return f"{counts.mean():,.0f}" if counts.mean() >= 10 else mean_count(counts.mean())


def _cash(series: Series, inquest: Inquest) -> _Told:
    cash, last_day, outcome = series.cash, series.days - 1, inquest.world.agenda.outcome
    opening, peak_day = series.booked("initial_funding")[0], int(cash.argmax())
    has_grown = cash[peak_day] > opening
    low_day = int(cash[: peak_day + 1].argmin())
    if has_grown and cash[low_day] < (1 - _NOTABLE_FALL) * opening:
        yield low_day, "cash_low", f"Cash fell to {dollars(cash[low_day])} on day {low_day}, and then recovered."
    has_peaked = has_grown and cash[last_day] < (1 - _NOTABLE_FALL) * cash[peak_day]
    if has_peaked:
        yield peak_day, "cash_peak", f"Cash peaked at {dollars(cash[peak_day])} on day {peak_day}."
    books = _books(series, peak_day + 1, f"After day {peak_day}") if has_peaked else _books(series, 0, "Over the run")
    if outcome == "bankrupt":
        yield last_day, "bankruptcy", f"The company went bankrupt on day {last_day}, at {dollars(cash[-1])}.{books}"
    else:
        state = f"The game ended on day {last_day} with" if outcome else f"On day {last_day} the company has"
        subscribers = counted(int(series.total("subscribers")[-1]), "subscriber")
        yield last_day, "last_day", f"{state} {dollars(cash[-1])} and {subscribers}.{books}"


def _books(series: Series, first_day: int, when: str) -> str:
    costs = {_COST_NAMES.get(name, name): -series.booked(name)[first_day:].sum() for name in COSTS}
    largest = [name for name in sorted(costs, key=lambda name: -costs[name])[:_COSTS_NAMED] if costs[name]]
    if not largest:
        return ""
    earned, spent = dollars(series.booked(*INCOME)[first_day:].sum()), dollars(sum(costs.values()))
    items = listed([f"{name} ({dollars(costs[name])})" for name in largest])
    return f" {when} it earned {earned} and spent {spent}, above all on {items}."


def _causes(counts: Counts) -> str:
    return leading_causes(dict(zip(CAUSES, counts.sum(axis=(0, 1)).tolist(), strict=True)))


def _lost(lost_leads: Counts) -> str:
    return f" Leads were lost to {_causes(lost_leads)}." if lost_leads.any() else ""
