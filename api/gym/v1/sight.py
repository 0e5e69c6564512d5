"""What a player can see, read from the world and the log, since that costs far less than the same from the tables."""

from typing import NamedTuple, TypeVar

import numpy as np

from ceosim.api.gym.v1.totals import Totals, add_up
from ceosim.domain.enterprise.negotiation import EnterprisesMoved
from ceosim.domain.enterprise.threads import MoveKind
from ceosim.domain.outside.competitor import SEVERITIES
from ceosim.domain.play import Event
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


class Sight:
    """A run as its player sees it. What it keeps only saves reading the log again."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.opening_cash = max(1, run.world.scenario.cash)
        self._totals, self._totals_at = Totals(), -1
        self._counters_by_day: dict[int, dict[int, float]] = {}
        self._tones_by_day: dict[int, int] = {}

    def totals(self) -> Totals:
        """The company's figures by group. They hold until the log next grows."""
        run = self.run
        if (position := run.log.head.position) != self._totals_at:
            self._totals, self._totals_at = add_up(run.world, run.history.last_step()), position
        return self._totals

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
