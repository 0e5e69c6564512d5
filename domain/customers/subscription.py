"""Changes to a subscription, and what is kept up to date with them so that no day has to work it out for everyone."""

from ceosim.domain.customers.curve import required_quality, shifted_budget
from ceosim.domain.customers.reputation import move_reputation
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.cash import cents
from ceosim.domain.state.customer import Customer, Status, whole_seats
from ceosim.domain.state.world import World
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Indexes, Rows


@inlined
def count_in_totals(customer: Customer, times: int, business: Business) -> None:
    """Add a subscriber to its group's totals when `times` is 1, and take it out when it is -1."""
    group, seats = business.groups[customer.group], whole_seats(customer.traits)
    group.subscribers += times
    group.seats += times * seats
    group.mrr_cents += times * cents(seats * customer.running_price)
    group.open_issues += times * int(customer.issue_age_days > 0)


@inlined
def start_subscription(customer: Customer, business: Business) -> None:
    """Make a customer a subscriber from today."""
    customer.status, customer.start_day = Status.SUBSCRIBED.value, business.day
    count_in_totals(customer, 1, business)
    today = business.groups[customer.group].today
    today.sign_ups += 1
    today.signed_seats += whole_seats(customer.traits)


@inlined
def end_subscription(customer: Customer, harm: float, business: Business, scenario: Scenario) -> None:
    """End a subscription, at this harm to its group's reputation."""
    customer.status = Status.GONE.value
    count_in_totals(customer, -1, business)
    move_reputation(business.groups[customer.group], -harm, scenario)


@inlined
def _note_requirement(customer: Customer, business: Business, scenario: Scenario) -> None:
    budget_shift = business.groups[customer.group].morning.budget_shift
    if scenario.switches.satisfaction_keeps_billed_budget:
        budget = shifted_budget(customer.noted_budget, budget_shift, scenario)
    elif not scenario.quirks.shifts_count_twice:
        budget = shifted_budget(customer.traits.budget, budget_shift, scenario)
    elif budget_shift != 0:
        budget = shifted_budget(customer.noted_budget, budget_shift, scenario)
    else:
        budget = customer.noted_budget
    customer.requirement = required_quality(customer.traits, customer.running_price, budget, 0.0)


@inlined
def reprice(customer: Customer, listed_price: float, net_price: float, business: Business, scenario: Scenario) -> None:
    """Give a subscriber a new price, before and after reductions, and work out the quality that it now requires."""
    count_in_totals(customer, -1, business)
    customer.listed_price, customer.running_price = listed_price, max(0.0, net_price)
    count_in_totals(customer, 1, business)
    _note_requirement(customer, business, scenario)


def review_requirements(world: World) -> None:
    """Work out again what every subscriber requires, after traits, budgets or the scenario have changed."""
    _review(world.roster.rows, world.roster.subscribers, world.business, world.scenario_record)


@kernel
def _review(customers: Rows[Customer], subscribers: Indexes, business: Business, scenario: Scenario) -> None:
    for row in subscribers:
        _note_requirement(customers[row], business, scenario)
