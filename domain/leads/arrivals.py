"""The day's leads."""

import math

from ceosim.domain.enterprise.arrival import Prospect, admit_prospects, meet_enterprises
from ceosim.domain.leads.counts import Batch, count_leads
from ceosim.domain.leads.individuals import meet_individuals, subscribe
from ceosim.domain.leads.traits import Lead, Newcomer
from ceosim.domain.money.cash import book, cents
from ceosim.domain.names import (
    GROUP_COUNT,
    IS_ENTERPRISE,
    MAX_CUSTOMER_ID,
    MAX_LEADS_PER_DAY,
    MONTH_DAYS,
    SOURCE_COUNT,
)
from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.state.world import World
from ceosim.engine.clock import Process
from ceosim.engine.errors import Refused
from ceosim.engine.records import Rows


class LeadsArrived(Event):
    """`leads` runs through the batches in order, with ids counting up from `first_id`."""

    first_id: int
    batches: Rows[Batch]
    leads: Rows[Lead]
    subscribers: Rows[Newcomer]
    prospects: Rows[Prospect] | None
    list_prices: tuple[float, ...]
    cost_per_lead_cents: int

    def apply(self, world: World) -> None:
        self._count(world)
        book(world, -self.cost_per_lead_cents * len(self.leads))
        if len(self.subscribers):
            cohort = world.day % MONTH_DAYS
            rows = world.roster.extend(cohort, len(self.subscribers), world.market.last_customer_id)
            subscribe(self.subscribers, rows, world.market, world.terms, world.rules)
            world.roster.settle(cohort)
        if self.prospects is not None:
            admit_prospects(world, self.prospects)

    def _count(self, world: World) -> None:
        next_id, bounds = self.first_id, world.enterprise_id_bounds
        for group, _, _, count, _, _ in self.batches.tolist():
            world.groups[group].today.leads += count
            if count and bool(IS_ENTERPRISE[group]) != len(bounds) % 2:
                bounds.append(next_id)
            next_id += count
        world.market.last_customer_id = next_id - 1


def lead_flow(play: Play) -> Process:
    world = play.world
    while True:
        yield play.clock.next(Phase.LEADS)
        if world.terms.advertising_total or len(world.roster.subscribers):
            _meet_leads(play)


def _meet_leads(play: Play) -> None:
    world = play.world
    situation = world.market, world.terms, world.rules
    surge = math.prod([surge.lead_factor for surge in world.agenda.surges if surge.last_day >= world.day], start=1.0)
    surge = min(surge, 1e30)  # a scenario can pile up enough surges to reach infinity
    batches = Batch.scratch(GROUP_COUNT * SOURCE_COUNT)
    count, individuals, enterprises = count_leads(*situation, surge, play.key("lead counts"), batches)
    if not count:
        return
    _require_within_limits(world, individuals + enterprises)
    batches, leads, key = batches[:count], Lead.rows(individuals + enterprises), play.key("traits")
    subscribers, prospects = Newcomer.scratch(individuals), None
    if individuals:
        subscribers = subscribers[: meet_individuals(batches, *situation, key, leads, subscribers)]
    if enterprises:
        prospects = Prospect.rows(enterprises)
        qualified = meet_enterprises(batches, *situation, key, leads, prospects)
        prospects = prospects[:qualified] if qualified else None
    prices, cost = world.settings.config.prices, cents(world.scenario.leads.cost)
    play.emit(LeadsArrived(world.market.last_customer_id + 1, batches, leads, subscribers, prospects, prices, cost))


def _require_within_limits(world: World, leads: int) -> None:
    if leads > MAX_LEADS_PER_DAY or world.market.last_customer_id + leads > MAX_CUSTOMER_ID:
        raise Refused(
            f"day {world.day} would bring {leads:,} leads, past the limit of {MAX_LEADS_PER_DAY:,} a day or "
            f"{MAX_CUSTOMER_ID:,} a game. Advertise less."
        )
