"""Usage, overload and outages. Capacity never limits usage; passing it only does harm."""

from typing import Annotated

from ceosim.domain.names import GROUP_COUNT, PLAN_COUNT, WEEK_DAYS
from ceosim.domain.play import Event, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.customer import Customer
from ceosim.domain.state.market import Market
from ceosim.domain.state.terms import Terms
from ceosim.domain.state.world import World
from ceosim.engine.compiled import kernel
from ceosim.engine.dice import normal, uniform, weighted
from ceosim.engine.maths import clip
from ceosim.engine.records import Byte, Indexes, Record, Rows


class GroupUsage(Record):
    group: Byte
    units: Annotated[list[int], PLAN_COUNT]
    compute_cost: float


class ServiceRan(Event):
    """A subscriber used floor(min(usage rate × weekday_factor, the plan's quota) + 0.5) units."""

    weekday_factor: float
    quotas: tuple[int | float, ...]
    usage: Rows[GroupUsage]
    total_units: int
    compute_cost: float
    capacity_tier: int
    capacity_units: int
    overload: float
    downtime_minutes: int
    p95_ms: float
    error_rate: float

    def apply(self, world: World) -> None:
        market = world.market
        market.overload, market.outage = self.overload, self.downtime_minutes > 0
        market.compute_cost = self.compute_cost


def run_service(play: Play) -> None:
    world = play.world
    config = world.settings.config
    capacity = world.scenario.capacity_tiers[config.capacity_tier].units
    weekday_factor = world.scenario.calendar.weekday_factor[play.clock.day % WEEK_DAYS]
    usage, roster, key = GroupUsage.rows(GROUP_COUNT), world.roster, play.key("service")
    groups, units, cost = _meter(roster.rows, roster.subscribers, weekday_factor, world.market, world.terms, usage)
    overload = max(0.0, units / capacity - 1)
    p95_ms, error_rate, downtime_minutes = _health(overload, world.terms, world.rules, key)
    play.emit(
        ServiceRan(
            weekday_factor=weekday_factor,
            quotas=config.quotas,
            usage=usage[:groups],
            total_units=units,
            compute_cost=cost,
            capacity_tier=config.capacity_tier,
            capacity_units=capacity,
            overload=overload,
            downtime_minutes=downtime_minutes,
            p95_ms=p95_ms,
            error_rate=error_rate,
        )
    )


@kernel
def _health(overload: float, terms: Terms, rules: Scenario, key: int) -> tuple[float, float, int]:
    figures = rules.service
    latency = figures.latency_ms.mean + figures.latency_ms.sd * normal(key, 0, 0)
    errors = figures.error_rate.mean + figures.error_rate.sd * normal(key, 0, 1)
    outage = uniform(key, 0, 2) < terms.outage_risk * (1 + figures.outage_per_overload * overload)
    return (
        latency + figures.latency_ms_per_overload * overload,
        clip(errors + figures.error_rate_per_overload * overload, 0.0, 1.0),
        figures.downtime_minutes[weighted(uniform(key, 0, 3), figures.downtime_chances)] if outage else 0,
    )


@kernel
def _meter(
    customers: Rows[Customer],
    subscribers: Indexes,
    weekday_factor: float,
    market: Market,
    terms: Terms,
    usage: Rows[GroupUsage],
) -> tuple[int, int, float]:
    """Gather the groups with subscribers at the front of `usage`; return their number, all units and all cost."""
    for row in subscribers:
        customer = customers[row]
        units = min(customer.usage_rate * weekday_factor, terms.plans[customer.plan].quota)
        usage[customer.group].units[customer.plan] += int(units + 0.5)
    count, total_units, total_cost = 0, 0, 0.0
    for group in range(GROUP_COUNT):
        if market.groups[group].subscribers > 0:
            used = usage[group]
            used.group = group
            for plan in range(PLAN_COUNT):
                used.compute_cost += used.units[plan] * terms.plans[plan].unit_cost
                total_units += used.units[plan]
            total_cost += used.compute_cost
            if count != group:
                usage[count] = used
            count += 1
    return count, total_units, total_cost
