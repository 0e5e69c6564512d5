"""Changes to a subscription, and what is kept up to date with them so that no day has to work it out for everyone."""

from ceosim.domain.customers.curve import required_quality, shifted_budget
from ceosim.domain.customers.reputation import move_reputation
from ceosim.domain.money.cash import cents
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.customer import Customer, Status, whole_seats
from ceosim.domain.state.market import Market
from ceosim.domain.state.world import World
from ceosim.engine.compiled import kernel, rule
from ceosim.engine.records import Indexes, Rows


@rule
def count_in_totals(customer: Customer, times: int, market: Market) -> None:
    """Once to add a subscriber to the group's totals, and -1 times to take it out."""
    group, seats = market.groups[customer.group], whole_seats(customer.traits)
    group.subscribers += times
    group.seats += times * seats
    group.mrr_cents += times * cents(seats * customer.running_price)
    group.open_issues += times * int(customer.issue_age_days > 0)


@rule
def start_subscription(customer: Customer, market: Market) -> None:
    customer.status, customer.start_day = Status.SUBSCRIBED.value, market.day
    count_in_totals(customer, 1, market)
    today = market.groups[customer.group].today
    today.sign_ups += 1
    today.signed_seats += whole_seats(customer.traits)


@rule
def end_subscription(customer: Customer, harm: float, market: Market, rules: Scenario) -> None:
    customer.status = Status.GONE.value
    count_in_totals(customer, -1, market)
    move_reputation(market.groups[customer.group], -harm, rules)


@rule
def _note_requirement(customer: Customer, market: Market, rules: Scenario) -> None:
    budget_shift = market.groups[customer.group].morning.budget_shift
    if not rules.quirks.shifts_count_twice:
        budget = shifted_budget(customer.traits.budget, budget_shift, rules)
    elif budget_shift != 0:
        budget = shifted_budget(customer.noted_budget, budget_shift, rules)
    else:
        budget = customer.noted_budget
    customer.requirement = required_quality(customer.traits, customer.running_price, budget, 0.0)


@rule
def reprice(customer: Customer, listed_price: float, promotion: float, market: Market, rules: Scenario) -> None:
    count_in_totals(customer, -1, market)
    customer.listed_price, customer.running_price = listed_price, max(0.0, listed_price - promotion)
    count_in_totals(customer, 1, market)
    _note_requirement(customer, market, rules)


def review_requirements(world: World) -> None:
    _review(world.roster.rows, world.roster.subscribers, world.market, world.rules)


@kernel
def _review(customers: Rows[Customer], subscribers: Indexes, market: Market, rules: Scenario) -> None:
    for row in subscribers:
        _note_requirement(customers[row], market, rules)
