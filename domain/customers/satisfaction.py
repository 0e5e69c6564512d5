"""Satisfaction follows each subscriber's daily surplus. It drives issues, reputation and posts, but not renewal."""

from ceosim.domain.customers.perception import (
    ad_exposure,
    felt_relationship,
    friction,
    loyalty,
    quota_factor,
    warmth,
)
from ceosim.domain.customers.subscription import review_requirements
from ceosim.domain.names import MONTH_DAYS, WEEK_DAYS
from ceosim.domain.play import Event, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer, Personal
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.domain.state.world import World
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Indexes, Rows


class ProductExperienced(Event):
    """A fixed function of the state, so it carries no results."""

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


def experience_product(play: Play) -> None:
    if len(play.world.roster.subscribers):
        play.emit(ProductExperienced())


@inlined
def _daily_surplus(
    customer: Customer,
    weekday_factor: float,
    trouble: float,
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
) -> float:
    outlook, plan = business.groups[customer.group].morning, settings.plans[customer.plan]
    goodwill = warmth(felt_relationship(customer, scenario), scenario) + loyalty(business.day, customer, scenario)
    quality = outlook.quality * plan.quality_factor - trouble + goodwill
    quality *= quota_factor(plan.quota, customer.usage_rate * weekday_factor)
    quality -= friction(customer, ad_exposure(customer, settings, scenario, personal), scenario)
    return quality - (customer.requirement + outlook.quality_shift)


@kernel
def _update_satisfaction(
    customers: Rows[Customer],
    subscribers: Indexes,
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
) -> None:
    smoothing, weekday_factor = (
        scenario.perception.smoothing,
        scenario.calendar.weekday_factor[business.day % WEEK_DAYS],
    )
    trouble = (
        scenario.perception.overload_penalty * business.overload + scenario.perception.outage_penalty * business.outage
    )
    for row in subscribers:
        customer = customers[row]
        surplus = _daily_surplus(customer, weekday_factor, trouble, business, settings, scenario, personal)
        satisfaction = (1 - smoothing) * customer.satisfaction + smoothing * surplus
        customer.previous_satisfaction = customer.satisfaction
        customer.satisfaction = satisfaction
        group = business.groups[customer.group]
        group.happiness += max(satisfaction, 0.0)
        group.unhappiness += min(satisfaction, 0.0)
