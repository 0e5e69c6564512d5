"""Usage, overload and outages. Capacity never limits usage; passing it only does harm."""

from ceosim.domain.customers.demand import weekday_factor_on
from ceosim.domain.names import MONTH_DAYS
from ceosim.domain.play import Event, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.service.commitments import carry_commitments_on
from ceosim.domain.service.metering import GroupUsage, meter
from ceosim.domain.state.roster import ENTERPRISES
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.domain.state.world import World
from ceosim.engine.dice import normal, uniform, weighted
from ceosim.engine.kernels.compiled import kernel
from ceosim.engine.kernels.records import Int32, Record, Rows
from ceosim.engine.maths import clip


class SeatCount(Record):
    """The whole seats of one enterprise."""

    customer_id: Int32
    seats: Int32


class ServiceRan(Event):
    """The day's usage, load and health. What each subscriber used follows from it by `units_used`."""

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
    quotas_are_per_seat: bool = False
    seats: Rows[SeatCount] | None = None  # on the day after they may have drifted

    def apply(self, world: World) -> None:
        business = world.business
        business.overload, business.outage = self.overload, self.downtime_minutes > 0
        business.compute_cost = self.compute_cost
        carry_commitments_on(world)


def run_service(play: Play) -> None:
    """Meter today's usage, and draw the service's health under that load."""
    world = play.world
    config = world.settings.config
    capacity = world.scenario.capacity_tiers[config.capacity_tier].units
    usage, units, cost = meter(play)
    overload = max(0.0, units / capacity - 1)
    p95_ms, error_rate, downtime_minutes = _health(
        overload, world.settings_record, world.scenario_record, play.key("service")
    )
    play.emit(
        ServiceRan(
            weekday_factor=weekday_factor_on(play.clock.day, world.scenario),
            quotas=config.quotas,
            usage=usage,
            total_units=units,
            compute_cost=cost,
            capacity_tier=config.capacity_tier,
            capacity_units=capacity,
            overload=overload,
            downtime_minutes=downtime_minutes,
            p95_ms=p95_ms,
            error_rate=error_rate,
            quotas_are_per_seat=world.scenario.switches.quotas_are_per_seat,
            seats=_count_seats(world) if play.clock.day % MONTH_DAYS == 1 and len(world.accounts) else None,
        )
    )


def _count_seats(world: World) -> Rows[SeatCount]:
    enterprises = world.roster.cohort(ENTERPRISES)
    counts = SeatCount.rows(len(enterprises))
    counts["customer_id"][:], counts["seats"][:] = enterprises["customer_id"], enterprises["traits"]["seats"]
    return counts


@kernel
def _health(overload: float, settings: SettingsRecord, scenario: Scenario, key: int) -> tuple[float, float, int]:
    figures = scenario.service
    latency = figures.latency_ms.mean + figures.latency_ms.sd * normal(key, 0, 0)
    errors = figures.error_rate.mean + figures.error_rate.sd * normal(key, 0, 1)
    outage = uniform(key, 0, 2) < settings.outage_risk * (1 + figures.outage_per_overload * overload)
    return (
        latency + figures.latency_ms_per_overload * overload,
        clip(errors + figures.error_rate_per_overload * overload, 0.0, 1.0),
        figures.downtime_minutes[weighted(uniform(key, 0, 3), figures.downtime_chances)] if outage else 0,
    )
