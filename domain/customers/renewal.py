"""On their billing day, individuals stay, switch plans or leave."""

from enum import IntEnum

from ceosim.domain.customers.curve import required_quality, shifted_budget
from ceosim.domain.customers.economy import budget_multiplier
from ceosim.domain.customers.perception import friction_when_deciding, quality_when_deciding, standing_promotion
from ceosim.domain.customers.reputation import loss_harm
from ceosim.domain.customers.satisfaction import grudge
from ceosim.domain.customers.subscription import end_subscription
from ceosim.domain.names import MONTH_DAYS, PLAN_COUNT
from ceosim.domain.play import Event, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer, Personal
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.domain.state.world import World
from ceosim.engine.dice import normal, uniform
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Byte, Float32, Indexes, Int32, Record, Rows

_NO_PLAN = -1


class Verdict(IntEnum):
    """What an individual does on its billing day, other than stay.

    The player cannot tell the two ways of leaving apart.
    """

    DRIFTED_AWAY = 0
    CANCELLED = 1
    UPGRADED = 2
    DOWNGRADED = 3


class Renewal(Record):
    """One individual who left or switched plans."""

    origin: int
    customer_id: Int32
    group: Byte
    verdict: Byte
    plan: Byte  # the new plan and its list price, after a switch
    price: float
    satisfaction: Float32
    reputation_harm: Float32


class SubscribersReconsidered(Event):
    """The day's individuals who left or switched plans. Those who kept their plan are not listed."""

    renewals: Rows[Renewal]
    later_names: bool = False  # whether the tables name these departures as later rule sets do

    def apply(self, world: World) -> None:
        _carry_out(self.renewals, world.roster.rows, world.roster.row_of, world.business, world.scenario_record)
        world.roster.settle(world.day % MONTH_DAYS)


def renew(play: Play) -> None:
    """Let the individuals whose billing day it is choose again."""
    world, day = play.world, play.clock.day
    due = world.roster.cohort(day % MONTH_DAYS)
    if not len(due):
        return
    keys = attrition_key(play), play.key("renewal")
    changes = Renewal.rows(len(due))
    if count := _reconsider(
        due, world.business, world.settings_record, world.scenario_record, world.personal, *keys, changes
    ):
        play.emit(SubscribersReconsidered(changes[:count], world.scenario.switches.departures_use_later_names))


def attrition_key(play: Play) -> int:
    """The key of this month's attrition rates."""
    return play.world.dice.key("attrition rate", play.clock.day // MONTH_DAYS)


@inlined
def attrition_rate(group: int, month_key: int, scenario: Scenario) -> float:
    """This month's chance that a subscriber leaves on its billing day, whatever the offer."""
    attrition = scenario.groups[group].attrition
    return attrition.mean + attrition.sd * normal(month_key, group, 0)


@inlined
def budget_when_deciding(customer: Customer, business: Business, scenario: Scenario) -> float:
    """A subscriber's budget when it weighs staying."""
    budget = shifted_budget(customer.traits.budget, business.groups[customer.group].morning.budget_shift, scenario)
    return budget * budget_multiplier(customer.group, business, scenario)


@inlined
def price_at_renewal(
    customer: Customer, plan: int, settings: SettingsRecord, scenario: Scenario, personal: Rows[Personal]
) -> float:
    """The price at which an individual weighs a plan on its billing day."""
    price = settings.plans[plan].price
    if plan == customer.plan and not scenario.quirks.renewal_weighs_list_price:
        price = min(price, customer.listed_price)
    return max(0.0, price - standing_promotion(customer, plan, settings, scenario, personal))


@inlined
def _best_plan(
    customer: Customer, business: Business, settings: SettingsRecord, scenario: Scenario, personal: Rows[Personal]
) -> int:
    outlook, budget = business.groups[customer.group].morning, budget_when_deciding(customer, business, scenario)
    friction = friction_when_deciding(customer, settings, scenario, personal)
    friction += grudge(customer, business, settings, scenario, personal)
    best, best_surplus = _NO_PLAN, 0.0
    for plan in range(PLAN_COUNT):
        offer, price = settings.plans[plan], price_at_renewal(customer, plan, settings, scenario, personal)
        quality = quality_when_deciding(customer, offer, customer.relationship, friction, business, scenario)
        surplus = quality - required_quality(customer.traits, price, budget, outlook.quality_shift)
        if price <= budget and surplus >= 0 and (best == _NO_PLAN or surplus > best_surplus):
            best, best_surplus = plan, surplus
    return best


@kernel
def _reconsider(
    due: Rows[Customer],
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
    month_key: int,
    key: int,
    changes: Rows[Renewal],
) -> int:
    count = 0
    for customer in due:
        change, plan = changes[count], _best_plan(customer, business, settings, scenario, personal)
        if uniform(key, customer.origin, 0) < attrition_rate(customer.group, month_key, scenario):
            change.verdict = Verdict.DRIFTED_AWAY.value
        elif plan == _NO_PLAN:
            change.verdict = Verdict.CANCELLED.value
            upset = min(customer.satisfaction, 0.0)
            harm = loss_harm(business.groups[customer.group], uniform(key, customer.origin, 1), scenario)
            change.reputation_harm = harm * (1 + scenario.reputation.anger * upset * upset)
        elif plan != customer.plan:
            change.plan, change.price = plan, settings.plans[plan].price
            dearer = change.price > customer.listed_price
            change.verdict = Verdict.UPGRADED.value if dearer else Verdict.DOWNGRADED.value
        else:
            continue
        change.origin, change.customer_id, change.group = customer.origin, customer.customer_id, customer.group
        change.satisfaction = customer.satisfaction
        count += 1
    return count


@kernel
def _carry_out(
    changes: Rows[Renewal], customers: Rows[Customer], row_of: Indexes, business: Business, scenario: Scenario
) -> None:
    for change in changes:
        customer, today = customers[row_of[change.customer_id]], business.groups[change.group].today
        if change.verdict == Verdict.DRIFTED_AWAY or change.verdict == Verdict.CANCELLED:
            end_subscription(customer, change.reputation_harm, business, scenario)
            today.cancellations += 1
        else:
            customer.plan, customer.listed_price = change.plan, change.price
            today.upgrades += int(change.verdict == Verdict.UPGRADED)
            today.downgrades += int(change.verdict == Verdict.DOWNGRADED)
