"""The day's leads."""

from ceosim.domain.leads.counts import Batch, count_leads
from ceosim.domain.leads.enterprises import Prospect, admit_prospects, meet_enterprises
from ceosim.domain.leads.individuals import meet_individuals, subscribe
from ceosim.domain.leads.surges import surge_factor
from ceosim.domain.leads.traits import Lead, Newcomer
from ceosim.domain.names import (
    GROUP_COUNT,
    IS_ENTERPRISE,
    MAX_CUSTOMER_ID,
    MAX_LEADS_PER_DAY,
    MONTH_DAYS,
    SOURCE_COUNT,
)
from ceosim.domain.play import Event, Play
from ceosim.domain.state.business import Business
from ceosim.domain.state.cash import book, cents
from ceosim.domain.state.enterprise_ids import EnterpriseIds
from ceosim.domain.state.roster import ENTERPRISES
from ceosim.domain.state.world import World
from ceosim.engine.errors import Refused
from ceosim.engine.kernels.compiled import kernel
from ceosim.engine.kernels.records import Rows


class LeadsArrived(Event):
    """The day's leads, and what became of them.

    `leads` runs through the batches in order, with ids counting up from `first_id`.
    """

    first_id: int
    batches: Rows[Batch]
    leads: Rows[Lead]
    subscribers: Rows[Newcomer]
    prospects: Rows[Prospect] | None
    list_prices: tuple[float, ...]
    cost_per_lead_cents: int

    def apply(self, world: World) -> None:
        enterprises, enterprise_ids = _count(self.batches, world.business), EnterpriseIds(world.enterprise_id_bounds)
        if enterprises or self.first_id in enterprise_ids:  # otherwise a run of individuals simply goes on
            self._note_enterprise_ids(enterprise_ids)
        book(world, -self.cost_per_lead_cents * len(self.leads))
        if len(self.subscribers):
            cohort = world.day % MONTH_DAYS
            rows = world.roster.extend(cohort, len(self.subscribers), world.business.last_customer_id)
            subscribe(self.subscribers, rows, world.business, world.settings_record, world.scenario_record)
            world.roster.settle(cohort)
        if self.prospects is not None:
            admit_prospects(world, self.prospects)

    def _note_enterprise_ids(self, enterprise_ids: EnterpriseIds) -> None:
        next_id = self.first_id
        for group, count in zip(self.batches["group"].tolist(), self.batches["count"].tolist(), strict=True):
            if count:
                enterprise_ids.note_run(next_id, bool(IS_ENTERPRISE[group]))
            next_id += count


def meet_leads(play: Play) -> None:
    """Draw today's leads, and let each decide."""
    world = play.world
    if not world.settings_record.advertising_total and not len(world.roster.subscribers):
        return
    situation = world.business, world.settings_record, world.scenario_record
    surge = surge_factor(world.agenda.surges, world.day)
    batches = Batch.scratch(GROUP_COUNT * SOURCE_COUNT)
    count, individuals, enterprises = count_leads(
        world.roster.cohort(ENTERPRISES), world.leavers, *situation, surge, play.key("lead counts"), batches
    )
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
    play.emit(LeadsArrived(world.business.last_customer_id + 1, batches, leads, subscribers, prospects, prices, cost))


def _require_within_limits(world: World, leads: int) -> None:
    if leads > MAX_LEADS_PER_DAY or world.business.last_customer_id + leads > MAX_CUSTOMER_ID:
        raise Refused(
            f"day {world.day} would bring {leads:,} leads, past the limit of {MAX_LEADS_PER_DAY:,} a day or "
            f"{MAX_CUSTOMER_ID:,} a game. Advertise less."
        )


@kernel
def _count(batches: Rows[Batch], business: Business) -> int:
    """Returns the number of enterprises."""
    enterprises = 0
    for batch in batches:
        business.groups[batch.group].today.leads += batch.count
        business.last_customer_id += batch.count
        enterprises += batch.count if IS_ENTERPRISE[batch.group] else 0
    return enterprises
