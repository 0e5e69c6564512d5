"""One action, and the company that it is measured against."""

import math

from ceosim.api.gym.v1.levers import Positions
from ceosim.api.gym.v1.sight import Sight
from ceosim.domain.command import Data
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.state.settings import Amounts

Call = tuple[str, Data]  # a tool's name and its arguments

_RESERVE_DAYS = 60


class Turn:
    """The levers' positions, and what their moves are scaled by."""

    def __init__(self, sight: Sight, positions: Positions, step_days: int) -> None:
        world = sight.run.world
        self.sight, self.levers, self.step_days = sight, positions, step_days
        self.totals = sight.totals()
        self.usage_by_plan = self.totals.usage_by_plan[:]
        self.scenario, self.settings, self.known_groups = world.scenario, world.settings, world.known_groups()
        self.pace = math.sqrt(min(step_days, WEEK_DAYS))  # so that noise wanders as far in a week, whatever the step
        capacity = world.scenario.capacity_tiers[world.settings.config.capacity_tier]
        reserve = _RESERVE_DAYS * (world.business.compute_cost + capacity.daily_cost)
        self.spare_cash = max(0.0, world.cash - reserve)


def funded(amounts: Amounts) -> Amounts:
    """The amounts that are not 0. That may be the mapping itself, so copy it before changing it."""
    return amounts if all(amounts.values()) else {name: amount for name, amount in amounts.items() if amount}
