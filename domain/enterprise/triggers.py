"""When a subscribed enterprise opens a thread of its own."""

from ceosim.domain.customers.curve import required_quality, shifted_budget
from ceosim.domain.customers.perception import (
    demand_on,
    felt_relationship,
    friction_when_deciding,
    loyalty,
    quota_factor,
    warmth,
)
from ceosim.domain.enterprise.threads import Move, MoveKind
from ceosim.domain.names import PLAN_COUNT
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.customer import Customer, Personal, ThreadType
from ceosim.domain.state.market import Market
from ceosim.domain.state.terms import Terms
from ceosim.engine.compiled import rule
from ceosim.engine.dice import uniform
from ceosim.engine.records import Rows


@rule
def _surplus(
    customer: Customer, plan: int, price: float, budget: float, market: Market, terms: Terms, rules: Scenario
) -> float:
    """Before friction, which is the same on every plan."""
    outlook, offer = market.groups[customer.group].morning, terms.plans[plan]
    goodwill = warmth(felt_relationship(customer, rules), rules) + loyalty(market.day, customer, rules)
    quality = outlook.quality * offer.quality_factor + goodwill
    quality *= quota_factor(offer.quota, demand_on(market.day, customer, rules))
    return quality - required_quality(customer.traits, price, budget, outlook.quality_shift)


@rule
def speak_up(
    move: Move, customer: Customer, market: Market, terms: Terms, rules: Scenario, personal: Rows[Personal], key: int
) -> int:
    """Returns the kind of move. If there is one, its thread type and the plan wanted are filled in."""
    habits = rules.enterprise
    budget = shifted_budget(customer.traits.budget, market.groups[customer.group].morning.budget_shift, rules)
    friction = friction_when_deciding(customer, terms, rules, personal)
    held = _surplus(customer, customer.plan, customer.listed_price, budget, market, terms, rules) - friction
    if held < 0 or (customer.listed_price > budget and not rules.quirks.enterprises_ignore_budget):
        move.thread_type = ThreadType.CHURN_PREVENTION.value
        return MoveKind.OPENED.value
    if uniform(key, customer.origin, 0) >= habits.plan_change_chance:
        return MoveKind.NONE.value

    wanted, to_beat = -1, held + habits.plan_change_gain * max(habits.plan_change_base_min, held)
    for plan in range(PLAN_COUNT):
        price = terms.plans[plan].price
        if plan != customer.plan and price <= budget:
            surplus = _surplus(customer, plan, price, budget, market, terms, rules) - friction
            if surplus > to_beat:
                wanted, to_beat = plan, surplus
    if wanted < 0:
        return MoveKind.NONE.value
    move.thread_type, move.plan = ThreadType.PLAN_CHANGE.value, wanted
    return MoveKind.OPENED.value
