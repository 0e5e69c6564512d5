"""The race between the product and the bar that launches raise.

Rivals are blamed only for ground that the product has lost to them. All their launches together soon outweigh any
other factor, even in a company that has kept pace.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.customers.outlook import quality_now
from ceosim.domain.names import GROUP_COUNT, MONTH_DAYS, PLAN_COUNT
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Record, Rows
from ceosim.engine.maths import clip


class Standing(Record):
    """How the race stands in one group at one moment."""

    launched: float  # all that launches have added to what the group requires
    product: float  # before the model tier's factor
    factors: Annotated[list[float], PLAN_COUNT]
    ground_lost: Annotated[list[float], PLAN_COUNT]  # launches that each plan's gains have not made up for since


@inlined
def morning_of(day: int, group: int, mornings: Rows[Standing]) -> Standing:
    """A group's standing on a morning, from rows by day and then by group."""
    return mornings[day * GROUP_COUNT + group]


@inlined
def _net_loss(then: Standing, now: Standing, plan: int) -> float:
    """Launches less a plan's gains between two moments. A move to a lower model tier is none of the rivals' doing."""
    gained = now.product * now.factors[plan] - then.product * min(then.factors[plan], now.factors[plan])
    return now.launched - then.launched - gained


@inlined
def ground_lost_since(then: Standing, now: Standing, plan: int) -> float:
    """The launches between two moments that a plan's gains did not match."""
    return clip(_net_loss(then, now, plan), 0.0, now.launched - then.launched)


@inlined
def launches_counted_again(customer: Customer, mornings: Rows[Standing], scenario: Scenario) -> float:
    """What launches add to a customer's bar after its first day under one quirk, which counts them a second time."""
    if not scenario.quirks.shifts_count_twice:
        return 0.0
    return morning_of(customer.start_day, customer.group, mornings).launched


@inlined
def month_before(day: int, customer: Customer) -> int:
    """The day from which rivals count against a subscriber who was content until about this one."""
    return max(customer.start_day, day - MONTH_DAYS)


@kernel
def take_standings(
    before: Rows[Standing],
    launched: NDArray[np.float64],
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    standings: Rows[Standing],
) -> None:
    """Fill in each group's standing at this moment, given an earlier one."""
    for group in range(GROUP_COUNT):
        then, now = before[group], standings[group]
        now.launched, now.product = launched[group], quality_now(business.groups[group], business, scenario)
        for plan in range(PLAN_COUNT):
            now.factors[plan] = settings.plans[plan].quality_factor
            now.ground_lost[plan] = clip(then.ground_lost[plan] + _net_loss(then, now, plan), 0.0, now.launched)
