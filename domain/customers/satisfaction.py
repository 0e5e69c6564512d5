"""Satisfaction follows each subscriber's daily surplus. It drives issues, reputation, posts and grudges."""

from ceosim.domain.customers.demand import demand_at, share_served, weekday_factor_on
from ceosim.domain.customers.perception import (
    ad_exposure,
    felt_relationship,
    friction,
    goodwill_on,
    perceived_quality,
    service_trouble,
)
from ceosim.domain.customers.reputation import poll_seats
from ceosim.domain.customers.subscription import review_requirements
from ceosim.domain.names import MONTH_DAYS
from ceosim.domain.play import Event, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer, Personal, whole_seats
from ceosim.domain.state.roster import ENTERPRISES
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.domain.state.world import World
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.prefetching import in_turn
from ceosim.engine.kernels.records import Indexes, Rows


class ProductExperienced(Event):
    """A day's use moved everyone's satisfaction. It follows from the state, so it carries no results."""

    def apply(self, world: World) -> None:
        if world.day % MONTH_DAYS <= 1:  # drift reaches traits on its own day, and a group's budgets the next morning
            review_requirements(world)
        roster = world.roster
        _update_satisfaction(
            roster.rows,
            roster.subscribers,
            world.business,
            world.settings_record,
            world.scenario_record,
            world.personal,
        )
        if world.scenario.switches.reputation_counts_seats:
            poll_seats(roster.cohort(ENTERPRISES), world.seat_moods)


def experience_product(play: Play) -> None:
    """Let every subscriber feel today's product."""
    if len(play.world.roster.subscribers):
        play.emit(ProductExperienced())


@inlined
def daily_surplus(
    customer: Customer,
    weekday_factor: float,
    trouble: float,
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
) -> float:
    """What a subscriber perceives on a day, less what it requires."""
    outlook, plan = business.groups[customer.group].morning, settings.plans[customer.plan]
    goodwill = goodwill_on(business.day, customer, felt_relationship(customer, scenario), scenario)
    annoyance = friction(customer, ad_exposure(customer, settings, scenario, personal), scenario)
    served = share_served(demand_at(customer.usage_rate, weekday_factor), whole_seats(customer.traits), plan, scenario)
    quality = perceived_quality(outlook.quality, plan, trouble, goodwill, served, annoyance)
    return quality - (customer.requirement + outlook.quality_shift)


@inlined
def grudge(
    customer: Customer, business: Business, settings: SettingsRecord, scenario: Scenario, personal: Rows[Personal]
) -> float:
    """How much worse the last weeks have been than today. An individual who remembers them takes it off every plan."""
    if not scenario.switches.renewal_remembers:
        return 0.0
    weekday_factor, trouble = weekday_factor_on(business.day, scenario), service_trouble(business, scenario)
    today = daily_surplus(customer, weekday_factor, trouble, business, settings, scenario, personal)
    return max(0.0, today - customer.satisfaction)


@kernel
def _update_satisfaction(
    customers: Rows[Customer],
    subscribers: Indexes,
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
) -> None:
    smoothing, trouble = scenario.perception.smoothing, service_trouble(business, scenario)
    weekday_factor = weekday_factor_on(business.day, scenario)
    for row in subscribers:
        customer = in_turn(customers, row)
        surplus = daily_surplus(customer, weekday_factor, trouble, business, settings, scenario, personal)
        satisfaction = (1 - smoothing) * customer.satisfaction + smoothing * surplus
        customer.previous_satisfaction = customer.satisfaction
        customer.satisfaction = satisfaction
        group = business.groups[customer.group]
        group.happiness += max(satisfaction, 0.0)
        group.unhappiness += min(satisfaction, 0.0)
