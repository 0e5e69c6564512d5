"""How much of the product a customer wants and uses, in units a day for all its seats."""

from typing import Any

import numpy as np

from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.customer import Customer, Traits, whole_seats
from ceosim.domain.state.settings_record import PlanSettings
from ceosim.engine.kernels.compiled import inlined


@inlined
def weekday_factor_on(day: int, scenario: Scenario) -> float:
    """The factor on a day's usage and leads that comes from its place in the week."""
    return scenario.calendar.weekday_factor[day % WEEK_DAYS]


@inlined
def expected_demand(traits: Traits) -> float:
    """What an enterprise lead expects to want, before it has a usage rate."""
    return float(whole_seats(traits)) * traits.appetite


@inlined
def draw_usage_rate(customer: Customer, noise: float, scenario: Scenario) -> float:
    """What a subscriber wants each day until its next bill, given a standard normal draw."""
    spread = scenario.traits.monthly_usage_spread
    return whole_seats(customer.traits) * max(0.0, customer.traits.appetite * (1 + spread * noise))


@inlined
def demand_at(usage_rate: float, weekday_factor: float) -> float:
    """What a subscriber wants on a day with this weekday factor."""
    return usage_rate * weekday_factor


@inlined
def demand_on(day: int, customer: Customer, scenario: Scenario) -> float:
    """What a subscriber wants on a day."""
    return demand_at(customer.usage_rate, weekday_factor_on(day, scenario))


@inlined
def quota_for(seats: float, plan: PlanSettings, scenario: Scenario) -> float:
    """The units a day that a plan allows a customer with so many seats."""
    return plan.quota * seats if scenario.switches.quotas_are_per_seat else plan.quota


@inlined
def share_served(demand: float, seats: float, plan: PlanSettings, scenario: Scenario) -> float:
    """The share of a customer's demand that fits within a plan's quota."""
    quota = quota_for(seats, plan, scenario)
    return quota / demand if demand > quota else 1.0


@inlined
def units_used(usage_rate: Any, weekday_factor: float, quota: Any) -> Any:
    """What a subscriber uses: its demand up to its quota, to the nearest whole unit. The tables pass whole arrays."""
    return np.int64(np.minimum(demand_at(usage_rate, weekday_factor), quota) + 0.5)
