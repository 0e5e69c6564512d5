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
from ceosim.domain.state.customer import Customer, Personal
from ceosim.domain.state.market import Market
from ceosim.domain.state.terms import Terms
from ceosim.domain.state.world import World
from ceosim.engine.compiled import kernel, rule
from ceosim.engine.records import Indexes, Rows


class ProductExperienced(Event):
    """A fixed function of the state, so it carries no results."""

    def apply(self, world: World) -> None:
        if world.day % MONTH_DAYS <= 1:  # drift reaches traits on its own day, and a group's budgets the next morning
            review_requirements(world)
        roster = world.roster
        _update_satisfaction(roster.rows, roster.subscribers, world.market, world.terms, world.rules, world.personal)


def experience_product(play: Play) -> None:
    if len(play.world.roster.subscribers):
        play.emit(ProductExperienced())


@rule
def _daily_surplus(
    customer: Customer,
    weekday_factor: float,
    trouble: float,
    market: Market,
    terms: Terms,
    rules: Scenario,
    personal: Rows[Personal],
) -> float:
    outlook, plan = market.groups[customer.group].morning, terms.plans[customer.plan]
    goodwill = warmth(felt_relationship(customer, rules), rules) + loyalty(market.day, customer, rules)
    quality = outlook.quality * plan.quality_factor - trouble + goodwill
    quality *= quota_factor(plan.quota, customer.usage_rate * weekday_factor)
    quality -= friction(customer, ad_exposure(customer, terms, rules, personal), rules)
    return quality - (customer.requirement + outlook.quality_shift)


@kernel
def _update_satisfaction(
    customers: Rows[Customer],
    subscribers: Indexes,
    market: Market,
    terms: Terms,
    rules: Scenario,
    personal: Rows[Personal],
) -> None:
    smoothing, weekday_factor = rules.perception.smoothing, rules.calendar.weekday_factor[market.day % WEEK_DAYS]
    trouble = rules.perception.overload_penalty * market.overload + rules.perception.outage_penalty * market.outage
    for row in subscribers:
        customer = customers[row]
        surplus = _daily_surplus(customer, weekday_factor, trouble, market, terms, rules, personal)
        satisfaction = (1 - smoothing) * customer.satisfaction + smoothing * surplus
        customer.previous_satisfaction = customer.satisfaction
        customer.satisfaction = satisfaction
        group = market.groups[customer.group]
        group.happiness += max(satisfaction, 0.0)
        group.unhappiness += min(satisfaction, 0.0)
