"""An enterprise lead gets a thread if some plan would be good enough for free."""

from ceosim.domain.customers.economy import economy_multiplier
from ceosim.domain.leads.counts import Batch
from ceosim.domain.leads.scene import Scene, quality_on_arrival, scene_for
from ceosim.domain.leads.traits import (
    FIRST_ENTERPRISE_DRAW,
    Fate,
    Lead,
    Newcomer,
    draw_ad_traits,
    draw_wants,
    drawn,
    enrol,
    first_impression,
    required_on_arrival,
)
from ceosim.domain.names import IS_ENTERPRISE
from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.customers import GroupFigures
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import (
    Account,
    Customer,
    Sender,
    Status,
    Temperament,
    ThreadType,
    Traits,
    origin_of,
    whole_seats,
)
from ceosim.domain.state.roster import ENTERPRISES
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.domain.state.thread import add_message, open_thread
from ceosim.domain.state.world import World
from ceosim.engine.dice import normal, uniform
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Int32, Record, Rows
from ceosim.engine.maths import clip


class Prospect(Record):
    """An enterprise lead that is given a thread, which opens with one empty message from the system."""

    newcomer: Newcomer
    temperament: Temperament
    thread_id: Int32


def admit_prospects(world: World, prospects: Rows[Prospect]) -> None:
    """Add prospects to the roster, each with an account and its thread."""
    accounts = Account.rows(len(prospects))
    rows = world.roster.extend(ENTERPRISES, len(prospects), world.business.last_customer_id)
    _admit(prospects, rows, accounts, world.business, world.scenario_record)
    world.roster.settle(ENTERPRISES)
    world.accounts = Account.join([world.accounts.tobytes(), accounts.tobytes()])


@inlined
def _qualifies(traits: Traits, scene: Scene, settings: SettingsRecord, scenario: Scenario) -> bool:
    required = required_on_arrival(traits, 0.0, scene, scenario)
    qualifies = False
    for plan in settings.plans:
        qualifies |= quality_on_arrival(traits, plan, scene, scenario) >= required
    return qualifies


@inlined
def _draw_temperament(
    temperament: Temperament, figures: GroupFigures, business: Business, scenario: Scenario, key: int, origin: int
) -> None:
    habits, delay, first = scenario.enterprise, figures.reply_delay, FIRST_ENTERPRISE_DRAW
    mean = delay.mean / economy_multiplier(business, figures.speed_sensitivity, scenario)
    mean += habits.delay_mean_spread * delay.sd * normal(key, origin, first + 1)
    sd = delay.sd * (1 + habits.delay_sd_spread * normal(key, origin, first + 2))
    temperament.delay_mean_days = max(habits.delay_mean_min, mean)
    temperament.delay_sd_days = max(habits.delay_sd_min, sd)
    temperament.turn_limit = max(habits.turn_limit_min, int(drawn(figures.turn_limit, key, origin, first + 3) + 0.5))
    share, limits = drawn(habits.opening_share, key, origin, first + 4), habits.opening_share_limits
    temperament.opening_share = clip(share, limits.low, limits.high)
    temperament.first_impression = first_impression(scenario, key, origin)


@kernel
def meet_enterprises(
    batches: Rows[Batch],
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    key: int,
    leads: Rows[Lead],
    prospects: Rows[Prospect],
) -> int:
    """Fill the enterprises' rows of `leads`, list those who qualify, and return their number."""
    count, first = 0, 0
    for batch in batches:
        figures, scene = scenario.groups[batch.group], scene_for(batch.group, business, settings, scenario)
        for ordinal in range(batch.count if IS_ENTERPRISE[batch.group] else 0):
            lead, prospect = leads[first + ordinal], prospects[count]
            origin, newcomer = origin_of(business.day, batch.group, batch.source, ordinal), prospect.newcomer
            draw_wants(newcomer.traits, figures, scene, scenario, key, origin)
            sizes = figures.seats.high - figures.seats.low + 1
            lead.seats = figures.seats.low + int(sizes * uniform(key, origin, FIRST_ENTERPRISE_DRAW))
            newcomer.traits.seats, lead.fate = lead.seats, Fate.UNQUALIFIED.value
            if _qualifies(newcomer.traits, scene, settings, scenario):
                lead.fate = Fate.NEGOTIATING.value
                draw_ad_traits(newcomer.traits, figures, scenario, key, origin)
                _draw_temperament(prospect.temperament, figures, business, scenario, key, origin)
                newcomer.origin, newcomer.group = origin, batch.group
                newcomer.customer_id = business.last_customer_id + 1 + first + ordinal
                count += 1
                prospect.thread_id = business.last_thread_id + count
        first += batch.count
    return count


@kernel
def _admit(
    prospects: Rows[Prospect], rows: Rows[Customer], accounts: Rows[Account], business: Business, scenario: Scenario
) -> None:
    for index in range(len(prospects)):
        prospect, customer, account = prospects[index], rows[index], accounts[index]
        enrol(customer, prospect.newcomer, business.day, scenario)
        customer.status, account.temperament = Status.LEAD.value, prospect.temperament
        open_thread(account, prospect.thread_id, ThreadType.NEW_LEAD.value, business)
        add_message(account, Sender.SYSTEM.value, business.day)
        group = business.groups[customer.group]
        group.negotiating_leads += 1
        group.today.qualified_leads += 1
        group.today.qualified_seats += whole_seats(customer.traits)
