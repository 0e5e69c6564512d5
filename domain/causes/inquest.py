"""Following a game event by event, and giving each lost customer its cause."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.causes.arrivals import judge_arrivals
from ceosim.domain.causes.blame import CAUSES, Option
from ceosim.domain.causes.enterprises import judge_accounts, judge_prospects
from ceosim.domain.causes.grudges import Relief, note_reliefs
from ceosim.domain.causes.race import Standing, take_standings
from ceosim.domain.causes.removal import Dossier, untroubled
from ceosim.domain.causes.renewals import judge_renewals
from ceosim.domain.causes.service_issues import note_gloom, note_service_issues
from ceosim.domain.customers.outlook import quality_shift_now
from ceosim.domain.customers.renewal import SubscribersReconsidered
from ceosim.domain.customers.satisfaction import ProductExperienced
from ceosim.domain.day.morning import DayStarted
from ceosim.domain.enterprise.negotiation import EnterprisesMoved, ThreadsLapsed
from ceosim.domain.enterprise.threads import Move
from ceosim.domain.enterprise.tools import ThreadsRejected
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.names import GROUP_COUNT, PLAN_COUNT
from ceosim.domain.outside.competitor import CompetitorLaunched
from ceosim.domain.play import Event
from ceosim.domain.service.issues import SupportWorked
from ceosim.domain.service.usage import ServiceRan
from ceosim.domain.state.customer import Customer
from ceosim.domain.state.roster import ENTERPRISES
from ceosim.domain.state.world import World
from ceosim.engine.kernels.records import R, Rows

Counts = NDArray[np.int64]

_LEAST_GLOOM = 1e-4  # gloom fades for ever, and below this it opens next to no issue


class Inquest:
    """Applies a game's events to a world from its opening, and judges each loss by the state just before it.

    `departures` and `lost_leads` hold counts by day, group and cause.
    """

    def __init__(self, world: World, last_day: int) -> None:
        self.world = world
        self.departures: Counts = np.zeros((last_day + 1, GROUP_COUNT, len(CAUSES)), np.int64)
        self.lost_leads: Counts = np.zeros_like(self.departures)
        self.mornings = Standing.rows((last_day + 1) * GROUP_COUNT)  # by day, and then by group
        self._rejected: Counts = np.zeros_like(self.departures)  # those of the departures that came after a closing
        self._launched = np.zeros(GROUP_COUNT)
        self._gloom = np.zeros(last_day + 1)
        self._dossiers = Dossier.rows(0)  # by customer id, as are the reliefs
        self._reliefs = Relief.rows(0)  # kept only under rules with grudges
        self._scratch = Customer.rows(2), Option.rows(PLAN_COUNT)  # an offer has no more options than that

    def apply(self, event: Event) -> None:
        """Judge the losses in the game's next event, and apply it."""
        world = self.world
        match event:
            case DayStarted():
                self._take_standings(self._morning(event.day))
            case CompetitorLaunched():
                before = self._quality_shifts()
                event.apply(world)
                self._launched += self._quality_shifts() - before
                return
            case ServiceRan():
                event.apply(world)
                note_gloom(self._gloom, world.business, world.scenario)
                return
            case ProductExperienced() if world.scenario.switches.renewal_remembers:
                self._note_reliefs()
            case SupportWorked() if world.business.outage or self._gloom[world.day] > _LEAST_GLOOM:
                self._note_service_issues(event)
            case SubscribersReconsidered():
                self._judge_renewals(event)
            case LeadsArrived():
                self._judge_arrivals(event)
            case EnterprisesMoved() | ThreadsLapsed():
                self._judge_moves(event.moves)
            case ThreadsRejected():
                departed = self.departures[world.day].copy()
                self._judge_moves(event.moves)
                self._rejected[world.day] += self.departures[world.day] - departed
        event.apply(world)

    def departures_by_closing(self) -> Counts:
        """The departures by the day whose closing first shows them: a player rejects accounts once a day has closed."""
        counts = self.departures - self._rejected
        counts[1:] += self._rejected[:-1]
        return counts

    def _quality_shifts(self) -> NDArray[np.float64]:
        return np.array([quality_shift_now(group, self.world.business) for group in self.world.groups])

    def _morning(self, day: int) -> Rows[Standing]:
        return self.mornings[day * GROUP_COUNT : (day + 1) * GROUP_COUNT]

    def _take_standings(self, standings: Rows[Standing]) -> Rows[Standing]:
        world = self.world
        situation = world.business, world.settings_record, world.scenario_record
        take_standings(self._morning(world.day), self._launched, *situation, standings)
        return standings

    def _note_reliefs(self) -> None:
        world, roster = self.world, self.world.roster
        self._reliefs = _extended(self._reliefs, len(self._dossiers))
        situation = world.business, world.settings_record, world.scenario_record, world.personal
        note_reliefs(roster.rows, roster.subscribers, *situation, self._dossiers, self._scratch[0], self._reliefs)

    def _note_service_issues(self, event: SupportWorked) -> None:
        world = self.world
        note_service_issues(
            event.opened,
            world.roster.rows,
            world.roster.row_of,
            untroubled(world.business),
            world.settings_record,
            world.scenario_record,
            world.dice.key("issues", world.day),
            self._gloom,
            self._dossiers,
            self._scratch[0],
        )

    def _judge_renewals(self, event: SubscribersReconsidered) -> None:
        world = self.world
        judge_renewals(
            event.renewals,
            world.roster.rows,
            world.roster.row_of,
            world.business,
            untroubled(world.business),
            world.settings_record,
            world.scenario_record,
            world.personal,
            self.mornings,
            self._dossiers,
            self._reliefs,
            *self._scratch,
            self.departures[world.day],
        )

    def _judge_arrivals(self, event: LeadsArrived) -> None:
        world, next_id = self.world, event.first_id + len(event.leads)
        if next_id > len(self._dossiers):
            self._dossiers = _extended(self._dossiers, 2 * next_id)
        standings = self._morning(world.day)
        if world.scenario.switches.leads_see_today:
            standings = self._take_standings(Standing.rows(GROUP_COUNT))
        judge_arrivals(
            event.batches,
            event.leads,
            event.subscribers,
            world.business,
            untroubled(world.business),
            world.settings_record,
            world.scenario_record,
            world.dice.key("traits", world.day),
            standings,
            self._dossiers,
            *self._scratch,
            self.lost_leads[world.day],
        )

    def _judge_moves(self, moves: Rows[Move]) -> None:
        world = self.world
        situation = (
            moves,
            world.roster.cohort(ENTERPRISES),
            world.accounts,
            world.business,
            untroubled(world.business),
            world.settings_record,
            world.scenario_record,
            world.personal,
            self.mornings,
            self._dossiers,
            *self._scratch,
        )
        standings = self._take_standings(Standing.rows(GROUP_COUNT))
        judge_accounts(*situation, self.departures[world.day])
        judge_prospects(*situation, standings, self.lost_leads[world.day])


def _extended(rows: Rows[R], count: int) -> Rows[R]:
    """Some rows, followed by blank ones up to a count. Blank rows take no memory until they are written."""
    if len(rows) >= count:
        return rows
    longer: Any = np.zeros(count, rows.dtype)
    longer[: len(rows)] = rows
    return cast("Rows[R]", longer)
