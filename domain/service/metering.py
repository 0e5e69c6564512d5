"""Adding up what subscribers use.

An individual's rate and plan hold from one bill to the next. So a large cohort is added up once for each weekday
factor, and that tally serves until its next billing day or a change of quota.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.customers.demand import quota_for, units_used, weekday_factor_on
from ceosim.domain.names import GROUP_COUNT, MONTH_DAYS, PLAN_COUNT, WEEK_DAYS
from ceosim.domain.play import Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.service.commitments import unused_compute
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer, Status, whole_seats
from ceosim.domain.state.roster import COHORT_COUNT, ENTERPRISES, Span
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Byte, Record, Rows

_TALLY_FROM_SUBSCRIBERS = 100  # a smaller cohort is quicker to go through again


class GroupUsage(Record):
    """The units that one group used today on each plan, and the cost in dollars of its compute, used or not."""

    group: Byte
    units: Annotated[list[int], PLAN_COUNT]
    compute_cost: float


class _Tally(Record):
    """What a cohort of individuals uses under one weekday factor. Their rates and plans hold until their next bill."""

    last_day: int
    weekday_factor: float
    quotas: Annotated[list[float], PLAN_COUNT]
    usage: Annotated[list[GroupUsage], GROUP_COUNT]


def meter(play: Play) -> tuple[Rows[GroupUsage], int, float]:
    """Today's usage by each group with subscribers, and the units and cost of all."""
    world, usage = play.world, GroupUsage.rows(GROUP_COUNT)
    tallies = play.workspace(_Tally, MONTH_DAYS * WEEK_DAYS)  # kept from day to day; a blank one has expired
    count, units, cost = _meter(
        world.roster.rows,
        world.roster.spans,
        world.business,
        world.settings_record,
        world.scenario_record,
        tallies,
        unused_compute(world),
        usage,
    )
    return usage[:count], units, cost


@inlined
def _add_usage(
    customers: Rows[Customer],
    weekday_factor: float,
    settings: SettingsRecord,
    scenario: Scenario,
    usage: Rows[GroupUsage],
) -> None:
    for customer in customers:
        if customer.status == Status.SUBSCRIBED:
            quota = quota_for(whole_seats(customer.traits), settings.plans[customer.plan], scenario)
            usage[customer.group].units[customer.plan] += units_used(customer.usage_rate, weekday_factor, quota)


@inlined
def _holds(tally: _Tally, day: int, weekday_factor: float, settings: SettingsRecord) -> bool:
    holds = day <= tally.last_day and weekday_factor == tally.weekday_factor
    for plan in range(PLAN_COUNT):
        holds &= tally.quotas[plan] == settings.plans[plan].quota
    return holds


@inlined
def _retake(
    tally: _Tally,
    customers: Rows[Customer],
    last_day: int,
    weekday_factor: float,
    settings: SettingsRecord,
    scenario: Scenario,
) -> None:
    tally.last_day, tally.weekday_factor = last_day, weekday_factor
    for plan in range(PLAN_COUNT):
        tally.quotas[plan] = settings.plans[plan].quota
        for used in tally.usage:
            used.units[plan] = 0
    usage = tally.usage[:]  # a slice has the type of other rows, so `_add_usage` is compiled only once
    _add_usage(customers, weekday_factor, settings, scenario, usage)  # type: ignore[arg-type]


@inlined
def _first_weekday_like(day: int, scenario: Scenario) -> int:
    """The first day of the week with this day's factor. Days with one factor share a tally."""
    weekday = 0
    while weekday_factor_on(weekday, scenario) != weekday_factor_on(day, scenario):
        weekday += 1
    return weekday


@inlined
def _price(
    usage: Rows[GroupUsage], unused: NDArray[np.float64], business: Business, settings: SettingsRecord
) -> tuple[int, int, float]:
    """Gather the groups that have compute at the front of `usage`; return their number, all units and all cost."""
    count, total_units, total_cost = 0, 0, 0.0
    for group in range(GROUP_COUNT):
        if business.groups[group].subscribers > 0 or unused[group] > 0:
            used = usage[group]
            used.group, used.compute_cost = group, unused[group]
            for plan in range(PLAN_COUNT):
                used.compute_cost += used.units[plan] * settings.plans[plan].unit_cost
                total_units += used.units[plan]
            total_cost += used.compute_cost
            if count != group:
                usage[count] = used
            count += 1
    return count, total_units, total_cost


@kernel
def _meter(
    rows: Rows[Customer],
    spans: Rows[Span],
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    tallies: Rows[_Tally],
    unused: NDArray[np.float64],
    usage: Rows[GroupUsage],
) -> tuple[int, int, float]:
    day, weekday = business.day, _first_weekday_like(business.day, scenario)
    weekday_factor = weekday_factor_on(day, scenario)
    for cohort in range(COHORT_COUNT):
        customers = rows[spans[cohort].start : spans[cohort].stop]
        if cohort == ENTERPRISES or len(customers) < _TALLY_FROM_SUBSCRIBERS:
            _add_usage(customers, weekday_factor, settings, scenario, usage)
            continue
        tally = tallies[cohort * WEEK_DAYS + weekday]
        if not _holds(tally, day, weekday_factor, settings):
            _retake(tally, customers, day + (cohort - day) % MONTH_DAYS, weekday_factor, settings, scenario)
        for group in range(GROUP_COUNT):
            for plan in range(PLAN_COUNT):
                usage[group].units[plan] += tally.usage[group].units[plan]
    return _price(usage, unused, business, settings)
