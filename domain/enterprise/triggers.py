"""When a subscribed enterprise opens a thread of its own."""

from ceosim.domain.customers.curve import required_quality
from ceosim.domain.customers.perception import felt_relationship, friction_when_deciding, quality_when_deciding
from ceosim.domain.customers.renewal import budget_when_deciding
from ceosim.domain.enterprise.threads import Move, MoveKind
from ceosim.domain.names import PLAN_COUNT
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Account, Customer, Personal, ThreadType, days_to_billing_day
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.dice import uniform
from ceosim.engine.kernels.compiled import inlined
from ceosim.engine.kernels.records import Rows


@inlined
def _surplus(
    customer: Customer,
    plan: int,
    price: float,
    budget: float,
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
) -> float:
    """The surplus before friction. Callers take that off last: another order would change the last bits of old runs."""
    outlook, relationship = business.groups[customer.group].morning, felt_relationship(customer, scenario)
    quality = quality_when_deciding(customer, settings.plans[plan], relationship, 0.0, business, scenario)
    return quality - required_quality(customer.traits, price, budget, outlook.quality_shift)


@inlined
def speak_up(
    move: Move,
    customer: Customer,
    account: Account,
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
    key: int,
) -> int:
    """The kind of move, if any, with which an account opens a thread. It fills in the thread type and plan wanted.

    An account that has a thread already may threaten to leave, but asks for no other plan.
    """
    habits = scenario.enterprise
    budget = budget_when_deciding(customer, business, scenario)
    friction = friction_when_deciding(customer, settings, scenario, personal)
    held = _surplus(customer, customer.plan, customer.listed_price, budget, business, settings, scenario) - friction
    if held < 0 or (customer.listed_price > budget and not scenario.quirks.enterprises_ignore_budget):
        move.thread_type = ThreadType.CHURN_PREVENTION.value
        return MoveKind.OPENED.value
    if scenario.switches.plan_requests_wait_for_billing_day and days_to_billing_day(customer.origin, business.day) > 0:
        return MoveKind.NONE.value
    if account.thread_id != 0 or uniform(key, customer.origin, 0) >= habits.plan_change_chance:
        return MoveKind.NONE.value

    wanted, to_beat = -1, held + habits.plan_change_gain * max(habits.plan_change_base_min, held)
    for plan in range(PLAN_COUNT):
        price = settings.plans[plan].price
        if plan != customer.plan and price <= budget:
            surplus = _surplus(customer, plan, price, budget, business, settings, scenario) - friction
            if surplus > to_beat:
                wanted, to_beat = plan, surplus
    if wanted < 0:
        return MoveKind.NONE.value
    move.thread_type, move.plan = ThreadType.PLAN_CHANGE.value, wanted
    return MoveKind.OPENED.value
