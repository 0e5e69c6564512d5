"""A smaller copy of a market, in which games are quick and the same play works."""

from numbers import Real

from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.building import change_scenario, dotted_figures
from ceosim.engine.errors import Refused

SMALLEST_SCALE = 0.001

# Figures for the whole company or market. Those for one customer, such as budgets and unit costs, stay.
_SCALED_KEYS = ("cash", "development.spend_scale", "service.outage_operations_scale", "issues.free_fixes_per_day")
_SCALED_ENDINGS = (".market_size", ".daily_cost", ".units", ".cost")
_PER_CUSTOMER_KEYS = ("leads.cost",)


def scale_market(scenario: Scenario, scale: float) -> Scenario:
    """A scenario whose market is scaled by a factor."""
    if not (isinstance(scale, Real) and SMALLEST_SCALE <= scale <= 1):
        raise Refused(f"the market scale must be from {SMALLEST_SCALE} to 1, not {scale}.")
    changes = {
        key: max(1, round(value * scale)) if key.endswith(".units") else value * scale
        for key, value in dotted_figures(scenario).items()
        if key in _SCALED_KEYS or (key.endswith(_SCALED_ENDINGS) and key not in _PER_CUSTOMER_KEYS)
    }
    return change_scenario(scenario, changes)
