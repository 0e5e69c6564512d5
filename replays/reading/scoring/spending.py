"""Where the player's development and advertising money went."""

import math
from collections.abc import Sequence

from ceosim.domain.money.costs import CostsBooked
from ceosim.domain.names import CHANNEL_INDEX, GROUP_INDEX
from ceosim.domain.state.settings import Scoped

Yields = Sequence[Sequence[float]]  # leads per $1,000, by group and channel


class Spending:
    """Totals in cents, added up day by day."""

    def __init__(self, yields: Yields) -> None:
        self._yields, self._campaign = yields, Scoped()
        self._best_share_now = 0.0
        self._development = self._targeted_development = self._advertising = 0
        self._best_advertising = 0.0

    def use(self, *, yields: Yields | None = None, campaign: Scoped | None = None) -> None:
        self._yields, self._campaign = yields or self._yields, campaign or self._campaign
        on_best = math.fsum(
            dollars
            for channel, by_group in self._campaign.by_channel_group.items()
            for group, dollars in by_group.items()
            if self._yields[GROUP_INDEX[group]][CHANNEL_INDEX[channel]] == max(self._yields[GROUP_INDEX[group]])
        )
        self._best_share_now = on_best and on_best / math.fsum(self._campaign.amounts())

    def add_day(self, costs: CostsBooked) -> None:
        self._development += costs.development + costs.targeted_development
        self._targeted_development += costs.targeted_development
        self._advertising += costs.advertising
        self._best_advertising += costs.advertising * self._best_share_now

    @property
    def targeted_development_share(self) -> float | None:
        return self._targeted_development / self._development if self._development else None

    @property
    def best_channel_share(self) -> float | None:
        return self._best_advertising / self._advertising if self._advertising else None
