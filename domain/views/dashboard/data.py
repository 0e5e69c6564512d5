"""The dashboard as data: the company as it stands now, and what happened in the latest step."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from ceosim.domain.command import Data, Past, Reader
from ceosim.domain.controls.plans import shown_config
from ceosim.domain.day.closing import DayClosed, GroupDay, census
from ceosim.domain.names import GROUPS, IS_ENTERPRISE, PLANS
from ceosim.domain.play import Event
from ceosim.domain.research.projects import ProjectFinished
from ceosim.domain.research.studies import GroupSurveyed
from ceosim.domain.service.usage import ServiceRan
from ceosim.domain.social.ceo_posts import CeoPosted, CeoPostJudged
from ceosim.domain.state.business import Flows
from ceosim.domain.state.customer import Sender
from ceosim.domain.state.settings import Config
from ceosim.domain.state.world import World
from ceosim.engine.kernels.compiled import kernel
from ceosim.engine.kernels.records import Record, Rows

Happened = dict[type[Event], list[Any]]

DASHBOARD_EVENTS: frozenset[type[Event]] = frozenset(
    {ServiceRan, DayClosed, ProjectFinished, GroupSurveyed, CeoPostJudged}
)

_HEALTH = attrgetter("total_units", "overload", "downtime_minutes", "p95_ms", "error_rate")


class _Totals(Record):
    """Over groups of one kind, and over days."""

    flows: Flows
    subscribers: int
    seats: int
    open_issues: int
    mrr: float


class GetDashboard(Reader):
    """Return the dashboard as data: cash, subscribers, settings and quality now, and the latest step's events. Free."""

    module = "analytics"

    def read(self, world: World, past: Past) -> Data:
        return dashboard(world, past)


def dashboard(world: World, past: Past) -> Data:
    """The dashboard as data: the company now, and what happened in the latest step."""
    groups = census(world)
    return {
        "day": world.day,
        "days": world.scenario.days,
        "outcome": world.agenda.outcome,
        **({"game_over": world.agenda.outcome} if world.scenario.switches.game_over_is_named else {}),
        "cash": world.cash,
        **_company(world.day, groups, world.settings.config, _quality(world, groups), past, _awaiting(world)),
    }


def logged_dashboard(closed: DayClosed, config: Config, quality_factors: Sequence[float], past: Past) -> Data:
    """The dashboard after a day, from its log alone.

    It lacks the threads that await an answer and the parts of quality, whose sum is logged in single precision.
    """
    by_group = {
        GROUPS[group.group]: {plan: group.quality * factor for plan, factor in zip(PLANS, quality_factors, strict=True)}
        for group in GroupDay.each(closed.groups)
    }
    quality = {"by_group": dict(sorted(by_group.items()))}
    standing = {"day": closed.day, "outcome": closed.outcome, "cash": closed.cash_cents / 100}
    return standing | _company(closed.day, closed.groups, config, quality, past, None)


def _company(day: int, groups: Rows[GroupDay], config: Config, quality: Data, past: Past, awaiting: int | None) -> Data:
    events: Happened = defaultdict(list)
    for event in past.last_step():
        events[type(event)].append(event)
    services, closings = events[ServiceRan], events[DayClosed]
    individuals, enterprises = _add_up(groups)
    step = _add_up(GroupDay.join([closing.groups.tobytes() for closing in closings]))
    return {
        "mrr": round(individuals.mrr + enterprises.mrr, 2),
        "individual_subscribers": individuals.subscribers,
        "enterprise_accounts": enterprises.subscribers,
        "enterprise_seats": enterprises.seats,
        "open_issues": individuals.open_issues + enterprises.open_issues,
        "last_step": _metrics(services, step[0].flows, step[1].flows) if services else None,
        "config": shown_config(config),
        "quality": quality,
        "posts": _posts(events[CeoPostJudged], past, day - len(services)),
        "inbox": _inbox(events, step[1].flows, awaiting),
    }


def _metrics(services: list[ServiceRan], individuals: Flows, enterprises: Flows) -> Data:
    units, overloads, downtimes, latencies, error_rates = zip(*map(_HEALTH, services), strict=True)
    return {
        "days": len(services),
        "usage_units": sum(units),
        "individual_leads": individuals.leads,
        "enterprise_leads": enterprises.qualified_leads,
        "new_individual_subscribers": individuals.sign_ups,
        "new_enterprise_seats": enterprises.signed_seats,
        "cancellations": individuals.cancellations,
        "upgrades": individuals.upgrades,
        "downgrades": individuals.downgrades,
        "peak_overload": max(overloads),
        "downtime_minutes": sum(downtimes),
        "peak_p95_ms": max(latencies),
        "peak_error_rate": max(error_rates),
    }


def _quality(world: World, known: Rows[GroupDay]) -> Data:
    base, shared, plans = world.scenario.start.quality, world.business.quality_bonus, world.settings_record.plans
    a, b, c = plans[0].quality_factor, plans[1].quality_factor, plans[2].quality_factor
    by_group = {}
    for index in sorted(known["group"].tolist(), key=GROUPS.__getitem__):
        bonus = world.groups[index].quality_bonus
        quality = base + shared + bonus
        by_group[GROUPS[index]] = {"A": quality * a, "B": quality * b, "C": quality * c, "bonus": bonus}
    return {"base": base, "global_bonus": shared, "by_group": by_group}


def _posts(judged: list[CeoPostJudged], past: Past, from_day: int) -> list[Data]:
    if not judged:
        return []
    contents = {post.number: post.content for _, post in past.events(frozenset({CeoPosted}), from_day)}
    return [
        {
            "agent_post_id": post.number,
            "content": contents[post.number],
            "views": post.views,
            "comment_post_ids": list(post.comment_post_ids),
        }
        for post in judged
    ]


def _awaiting(world: World) -> int:
    if not len(accounts := world.accounts):
        return 0
    return int(np.count_nonzero(accounts["thread_id"][accounts["last_sender"] != Sender.AGENT.value]))


def _inbox(events: Happened, enterprises: Flows, awaiting: int | None) -> Data:
    return {
        "enterprise_leads": enterprises.qualified_leads,
        "enterprise_lead_seats": enterprises.qualified_seats,
        "enterprise_replies": enterprises.customer_messages,
        **({} if awaiting is None else {"threads_awaiting_you": awaiting}),
        "enterprise_accounts_lost": enterprises.lost_accounts,
        "projects_finished": [
            {"project_id": event.project.project_id, "name": event.name, "quality_boost": round(event.project.gain, 4)}
            for event in events[ProjectFinished]
        ],
        "studies_finished": [
            {"group_id": GROUPS[event.group], "info_level": event.level}
            for event in events[GroupSurveyed]
            if event.cause == "study"
        ],
    }


def _add_up(groups: Rows[GroupDay]) -> tuple[_Totals, _Totals]:
    totals = _Totals(), _Totals()
    _add_groups(groups, *totals)
    return totals


@kernel
def _add_groups(groups: Rows[GroupDay], individuals: _Totals, enterprises: _Totals) -> None:
    for group in groups:
        totals = enterprises if IS_ENTERPRISE[group.group] else individuals
        totals.subscribers += group.subscribers
        totals.seats += group.seats
        totals.open_issues += group.open_issues
        totals.mrr += group.mrr
        into, flows = totals.flows, group.flows
        into.leads += flows.leads
        into.qualified_leads += flows.qualified_leads
        into.qualified_seats += flows.qualified_seats
        into.sign_ups += flows.sign_ups
        into.signed_seats += flows.signed_seats
        into.cancellations += flows.cancellations
        into.upgrades += flows.upgrades
        into.downgrades += flows.downgrades
        into.lost_accounts += flows.lost_accounts
        into.customer_messages += flows.customer_messages
