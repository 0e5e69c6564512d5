"""What `strong` believes about a customer group. Nothing is known of one until an insight tells it."""

import math
from dataclasses import dataclass
from statistics import NormalDist, fmean

from ceosim.domain.command import Data

# Assumed alike for all groups. Studies correct what the first two get wrong.
COPIED_SHARE = 0.05  # of a group's own improvements, at each launch by a rival
EXTRA_REACTION = 0.12  # how much further than the launch itself a group's demands rise
BUDGET_SPREAD = 0.5  # standard deviation over mean

_AMPLE_MARGIN = 0.7  # of quality over the floor; beyond it, only the price loses leads
_LEADS_TO_JUDGE = 15
_POOR_CONVERSION = 0.3
_BUDGET_CUT = 0.88
_UNIFORM_SD = 1 / math.sqrt(3)  # of an error that is uniform within ±1


@dataclass
class Group:
    """A customer group, as `strong` estimates it."""

    name: str
    is_enterprise: bool
    level: int = 0
    noise: float = 1.0
    budget: float = 0.0
    least_budget: float = 0.0  # that the latest insights allow
    usage: float = 0.0
    size: float = 0.0
    seat_range: tuple[int, int] = (1, 1)
    study_due_day: int | None = None
    recent_leads: float = 0.0
    recent_sign_ups: float = 0.0
    is_budget_measured: bool = False
    discount: float = 0.0  # its standing promotion on plan A

    quality: float = 0.0  # ours, before the model's multiplier
    bonus: float = 0.0  # the part of it that was made for this group
    uncopied: float = 0.0  # the part of that which rivals have yet to match
    floor: float = 0.0  # the least quality that the group takes
    floor_variance: float = math.inf

    def read(self, insights: Data) -> None:
        """The floor is weighed against the running estimate, as in a Kalman filter. The rest is taken as told."""
        told = insights["estimates"]
        self.level, self.noise = insights["info_level"], float(insights["noise"].strip("±%")) / 100
        self.budget, self.usage, self.size = told["willingness_to_pay"], told["usage_volume"], told["market_cap"]
        self.least_budget = self.budget / (1 + self.noise)
        self.seat_range = tuple(told.get("seat_range", self.seat_range))
        self.study_due_day = None

        reading = told["quality_floor_q_min"]
        variance = max(1e-9, (self.noise * _UNIFORM_SD * max(reading, self.floor)) ** 2)
        trust = 1 / (1 + variance / self.floor_variance)
        surprise = trust * (reading - self.floor)
        self.floor, self.floor_variance = self.floor + surprise, trust * variance
        self.uncopied = min(self.bonus, max(0.0, self.uncopied - surprise / 2))

    def see_quality(self, shared: float, bonus: float) -> None:
        self.uncopied += bonus - self.bonus
        self.quality, self.bonus = shared + bonus, bonus

    def see_leads(self, leads: int, sign_ups: int, price: float, multiplier: float) -> None:
        """Those who sign up can pay, which sets a least budget. With ample quality, it tells the budget itself."""
        fading = 0.5 if self.recent_leads > 2 * _LEADS_TO_JUDGE else 1
        self.recent_leads = fading * self.recent_leads + leads
        self.recent_sign_ups = fading * self.recent_sign_ups + sign_ups
        if self.recent_leads < 2 * _LEADS_TO_JUDGE or self.level > 1:
            return
        share = min(0.85, max(0.005, self.recent_sign_ups / self.recent_leads))
        shown = price / NormalDist(1, BUDGET_SPREAD).inv_cdf(1 - share)
        if self.margin(multiplier) >= _AMPLE_MARGIN:
            self.is_budget_measured = True
            self.budget = (self.budget + shown) / 2 if self.recent_sign_ups >= 1 else min(self.budget, shown)
        elif self.recent_sign_ups >= 2:
            self.budget = max(self.budget, shown)

    def doubt_budget(self) -> None:
        """Too few sign up for advertising to pay: whether price or quality is to blame, a lower price will help."""
        if (
            self.is_budget_rough
            and self.recent_leads >= _LEADS_TO_JUDGE
            and self.measured_conversion < _POOR_CONVERSION
        ):
            self.budget = max(_BUDGET_CUT * self.budget, min(self.budget, self.least_budget))

    def see_launch(self, size: float) -> None:
        copied = COPIED_SHARE * self.uncopied
        self.uncopied -= copied
        self.floor += size * (1 + EXTRA_REACTION) + copied
        self.floor_variance += (_UNIFORM_SD * copied) ** 2 + (2 * EXTRA_REACTION * size) ** 2

    @property
    def is_budget_rough(self) -> bool:
        return self.level == 1 and not self.is_budget_measured

    @property
    def doubt(self) -> float:
        return math.sqrt(self.floor_variance)

    @property
    def study_doubt(self) -> float:
        """The doubt that a study like the last one would leave by itself."""
        return self.noise * _UNIFORM_SD * self.floor

    def margin(self, multiplier: float) -> float:
        """How far a plan with this model is above the floor."""
        return self.quality * multiplier - self.floor

    def share_affording(self, price: float) -> float:
        return 1 - NormalDist(1, BUDGET_SPREAD).cdf(price / max(self.budget, 0.01))

    def price_afforded_by(self, share: float) -> float:
        return self.budget * NormalDist(1, BUDGET_SPREAD).inv_cdf(1 - share)

    @property
    def measured_conversion(self) -> float:
        return self.recent_sign_ups / max(self.recent_leads, _LEADS_TO_JUDGE)

    def monthly_worth(self, price: float) -> float:
        """Revenue from the whole group, where individuals pay the given price."""
        return self.size * (fmean(self.seat_range) * self.budget if self.is_enterprise else price)
