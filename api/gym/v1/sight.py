"""What a player can see, read from the world and the log, since that costs far less than the same from the tables."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ceosim.domain.day.closing import DayClosed
from ceosim.domain.enterprise.negotiation import EnterprisesMoved
from ceosim.domain.enterprise.threads import MoveKind
from ceosim.domain.names import GROUP_INDEX, PLAN_COUNT
from ceosim.domain.outside.competitor import SEVERITIES
from ceosim.domain.play import Event
from ceosim.domain.service.usage import ServiceRan
from ceosim.domain.social.posts import PostsPublished
from ceosim.domain.state.customer import Sender, ThreadType
from ceosim.domain.state.roster import ENTERPRISES
from ceosim.replays.run.run import Run

_Event = TypeVar("_Event", bound=Event)


class Thread(NamedTuple):
    """A negotiation that awaits the player. Prices are dollars a seat."""

    customer_id: int
    seats: int
    threatens_to_leave: bool
    price_paid: float  # 0 for a lead
    counter_offer: float  # 0 unless the latest message is one


class RivalsNews(NamedTuple):
    """The latest launch, as the feed told of it on its day."""

    days_ago: int
    tone: int  # from 1 for a minor launch to 4


class PendingProject(NamedTuple):
    """An R&D project under way, as the player was told to expect it."""

    tier: int
    gain: float


class DailyFlows(NamedTuple):
    """Who came and went in a group, a day."""

    leads: float
    sign_ups: float
    cancellations: float


class Sight:
    """A run as its player sees it. What it keeps only saves reading the log again."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.opening_cash = max(1, run.world.scenario.cash)
        self._step: Sequence[Event] | None = None
        self._flows: dict[int, DailyFlows] = {}
        self._counters_by_day: dict[int, dict[int, float]] = {}
        self._tones_by_day: dict[int, int] = {}

    def usage_by_plan(self) -> list[int]:
        """The units that were used on the latest day."""
        for event in reversed(self.run.history.last_step()):
            if type(event) is ServiceRan and len(event.usage):
                return [sum(units) for units in zip(*event.usage["units"].tolist(), strict=True)]
            if type(event) is ServiceRan:
                break
        return [0] * PLAN_COUNT

    def flows(self) -> dict[int, DailyFlows]:
        """By the index of each known group, on average over the latest step."""
        step = self.run.history.last_step()
        if step is not self._step:
            self._step, self._flows = step, _mean_flows([event for event in step if type(event) is DayClosed])
        return self._flows

    def new_business(self, name: str) -> float:
        """The monthly revenue that a group has lately signed in a day, at its mean bill."""
        group, flows = self.run.world.groups[GROUP_INDEX[name]], self.flows().get(GROUP_INDEX[name])
        return flows.sign_ups * group.mrr_cents / 100 / max(1, group.subscribers) if flows and flows.sign_ups else 0

    def mrr(self) -> float:
        """Monthly recurring revenue, in dollars."""
        return sum([group.mrr_cents for group in self.run.world.groups]) / 100

    def threads(self) -> list[Thread]:
        """The negotiations that await the player."""
        world = self.run.world
        if not len(accounts := world.accounts):
            return []
        rows = np.flatnonzero((accounts["thread_id"] != 0) & (accounts["last_sender"] != Sender.AGENT.value))
        customers = world.roster.cohort(ENTERPRISES)
        columns = (
            customers["customer_id"],
            customers["traits"]["seats"],
            customers["listed_price"],
            accounts["thread_type"],
            accounts["last_day"],
        )
        return [
            Thread(
                customer_id,
                int(seats),
                kind == ThreadType.CHURN_PREVENTION,
                0.0 if kind == ThreadType.NEW_LEAD else price,
                self._counters_on(day).get(customer_id, 0.0),
            )
            for customer_id, seats, price, kind, day in zip(*(column[rows].tolist() for column in columns), strict=True)
        ]

    def rivals_news(self) -> RivalsNews | None:
        """The latest launch, if the feed has told of it."""
        world = self.run.world
        if not (launch := world.agenda.last_launch):
            return None
        if launch.day not in self._tones_by_day:
            posts = [post for event in self._events_on(launch.day, PostsPublished) for post in event.posts]
            tones = [SEVERITIES.index(post.subject) + 1 for post in posts if post.kind == "competitor"]
            self._tones_by_day[launch.day] = max(tones, default=0)
        tone = self._tones_by_day[launch.day]
        return RivalsNews(world.day - launch.day, tone) if tone else None

    def pending_projects(self) -> list[PendingProject]:
        """The projects under way, each with its tier's mean gain, which no rule set hides."""
        world = self.run.world
        tiers = world.scenario.research.tiers
        return [PendingProject(project.tier, tiers[project.tier - 1].gain.mean) for project in world.agenda.projects]

    def _counters_on(self, day: int) -> dict[int, float]:
        if day not in self._counters_by_day:
            counters = self._counters_by_day[day] = {}
            for event in self._events_on(day, EnterprisesMoved):
                moves = event.moves[event.moves["kind"] == MoveKind.COUNTERED.value]
                counters.update(zip(moves["customer_id"].tolist(), moves["price"].tolist(), strict=True))
        return self._counters_by_day[day]

    def _events_on(self, day: int, kind: type[_Event]) -> list[_Event]:
        return self.run.history.events_at(self.run.log.first_position(day), kind)


def _mean_flows(closings: list[DayClosed]) -> dict[int, DailyFlows]:
    totals: dict[int, tuple[int, int, int]] = {}
    for closing in closings:
        day = closing.groups["flows"]
        columns = closing.groups["group"], day["leads"], day["sign_ups"], day["cancellations"], day["lost_accounts"]
        for index, leads, won, cancelled, lost in zip(*[column.tolist() for column in columns], strict=True):
            if leads or won or cancelled or lost:
                before = totals.get(index, (0, 0, 0))
                totals[index] = before[0] + leads, before[1] + won, before[2] + cancelled + lost
    days = len(closings)
    return {index: DailyFlows(leads / days, won / days, lost / days) for index, (leads, won, lost) in totals.items()}
