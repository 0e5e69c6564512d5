"""Every 30 days, whole groups and each subscriber change what they want."""

from ceosim.domain.customers.economy import economy_multiplier
from ceosim.domain.customers.subscription import count_in_totals
from ceosim.domain.names import GROUP_COUNT, MONTH_DAYS
from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer
from ceosim.domain.state.world import World
from ceosim.engine.clock import Process
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Indexes, Record, Rows
from ceosim.engine.maths import clip, whole_power


class _Growth(Record):
    budget: float
    quality: float
    steepness: float
    seats: float


class PreferencesDrifted(Event):
    """A month's drift in what groups and subscribers want. It follows from the state, so it carries no results."""

    def apply(self, world: World) -> None:
        _drift(
            world.roster.rows,
            world.roster.subscribers,
            world.business,
            world.scenario_record,
            _Growth.rows(GROUP_COUNT),
        )


def preference_drift(play: Play) -> Process:
    """The process that drifts preferences every 30 days, once the days of grace are over."""
    while True:
        yield play.clock.every(MONTH_DAYS, Phase.DRIFT)
        if play.world.day > play.world.scenario.drift.grace_days:
            play.emit(PreferencesDrifted())


@inlined
def monthly_shift(daily_drift: float) -> float:
    """What one month's drift adds to a whole group's required quality or budget."""
    return MONTH_DAYS * daily_drift


@kernel
def _drift(
    customers: Rows[Customer], subscribers: Indexes, business: Business, scenario: Scenario, growths: Rows[_Growth]
) -> None:
    for index in range(GROUP_COUNT):
        group, figures, growth = business.groups[index], scenario.groups[index], growths[index]
        group.quality_shift += monthly_shift(figures.market_quality_drift)
        group.budget_shift += monthly_shift(figures.market_budget_drift)
        growth.budget = whole_power(1 + figures.budget_drift, MONTH_DAYS)
        growth.quality = whole_power(1 + figures.quality_drift, MONTH_DAYS)
        growth.steepness = whole_power(1 + figures.steepness_drift, MONTH_DAYS)
        seat_change = whole_power(1 + figures.seat_drift, MONTH_DAYS) - 1
        growth.seats = 1 + seat_change * economy_multiplier(business, figures.seats_sensitivity, scenario)

    budgets, steepnesses = scenario.drift.budget_limits, scenario.drift.steepness_limits
    for row in subscribers:
        traits, growth = customers[row].traits, growths[customers[row].group]
        traits.quality_floor *= growth.quality
        traits.quality_span *= growth.quality
        if growth.seats != 1:
            count_in_totals(customers[row], -1, business)
            traits.seats = clip(traits.seats * growth.seats, 1.0, 1e7)
            count_in_totals(customers[row], 1, business)
        # A trait that does not drift is not held to the limits either.
        if growth.budget != 1:
            traits.budget = clip(traits.budget * growth.budget, budgets.low, budgets.high)
        if growth.steepness != 1:
            traits.low_steepness = clip(traits.low_steepness * growth.steepness, steepnesses.low, steepnesses.high)
