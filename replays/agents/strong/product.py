"""Plans, development, support and capacity."""

import math

from ceosim.replays.agents.plan import smallest_tier
from ceosim.replays.agents.strong.groups import COPIED_SHARE, EXTRA_REACTION, Group
from ceosim.replays.agents.strong.prices import set_prices
from ceosim.replays.agents.strong.view import View

ENTERPRISE_PLAN = "C"

_GAIN = 0.0225  # the manual's: a day of targeted development adds _GAIN × ln(1 + spend / scale)
_BEST_TIER = 4  # tier 5 costs more than subscribers pay
_QUOTA_IN_APPETITES = 4
_UNLIMITED_QUOTA = 10**9
_UPTIME_SPEND_IN_SCALES = 0.35
_ISSUES_PER_NEWCOMER = 0.1
_MOST_RUNNING_SHARE = 0.04  # of cash, a day, for each of support and capacity


def set_plans(view: View) -> None:
    """A is for individuals, B is the same with a better model, and C has the quota that an enterprise needs."""
    pricing, tier = view.player.pricing, _tier_for_individuals(view)
    quota = round(_QUOTA_IN_APPETITES * _largest_appetite(view))
    set_prices(view)
    if (tiers := {"A": tier, "B": min(tier + view.rich, _BEST_TIER), "C": view.planned_tier}) != view.board["config"][
        "model_tiers"
    ]:
        pricing.set_model_tiers(**tiers)
    if (quotas := {"A": quota, "B": quota, "C": _UNLIMITED_QUOTA}) != view.board["config"]["usage_quotas"]:
        pricing.set_usage_quotas(**quotas)


def _largest_appetite(view: View) -> float:
    return max((group.usage for group in view.individuals), default=0)


def _tier_for_individuals(view: View) -> int:
    """A good model stands in for quality that is not there yet, for as long as there is cash to pay for it."""
    rules = view.parameters
    best = max(view.planned_tier, rules.stopgap_tier if view.most_cash > view.opening_cash else _BEST_TIER)
    leading = sorted((group for group in view.served() if not group.is_enterprise), key=lambda group: group.bonus)[-2:]
    tier = view.planned_tier
    while tier < best and any(group.margin(view.multiplier(tier)) < rules.tier_margin for group in leading):
        tier += 1
    while tier > 1 and view.cash_after(tier) < 0:
        tier -= 1
    return tier


class Product:
    """The part of `strong` that runs development, support and capacity."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._scale = 0.0  # of development spending, measured from the first day's gain
        self._spend: dict[str, float] = {}
        self._bonus_day, self._bonuses = 0, dict[str, float]()

    def plan_model(self) -> None:
        """Move up a model for good once that is cheaper than keeping pace with rivals by development."""
        view, tier = self._view, self._view.planned_tier
        if tier == _BEST_TIER or math.isinf(view.parameters.upkeep_ratio):
            return
        if view.rich and view.days_left > view.parameters.development_stop_days:
            upkeep = sum(self._scale * math.expm1(self._upkeep(group) / _GAIN) for group in view.served())
            if upkeep / view.parameters.upkeep_ratio > view.running_cost(tier + 1) - view.running_cost(tier):
                view.least_tier = tier + 1

    def develop(self) -> None:
        """Only for single groups, which rivals copy far more slowly than gains for everyone."""
        view = self._view
        if not self._scale:
            self._measure_scale()
        wanted = {group.name: self._wanted_spend(group) for group in view.served()}
        rules, cash = view.parameters, view.spare_cash / view.days_to_next_decision
        budget = cash * rules.development_cash_share + view.daily_income * rules.development_income_share
        priorities = {group.name: self._priority(group) for group in view.served()}
        self._spend = _share_out(min(budget, cash * rules.most_development_share), wanted, priorities)
        view.player.analytics.set_targeted_dev_spend(self._spend)

    def operate(self) -> None:
        """Issues that are fixed at once win goodwill, so support is paid to clear each day's queue."""
        view, rules = self._view, self._view.parameters
        player, board, step = view.player, view.board, view.board["last_step"]
        if not step:
            return
        issues = board["open_issues"] + _ISSUES_PER_NEWCOMER * step["new_individual_subscribers"] / step["days"]
        uptime = _UPTIME_SPEND_IN_SCALES * self._scale if view.funded or view.later_rules else 0
        affordable = max(0, player.cash) * _MOST_RUNNING_SHARE
        operations = min(affordable, max(uptime, rules.support_per_issue * issues))
        player.marketing.set_daily_spend(operations=round(operations, 2))
        accounts = min(affordable, rules.support_per_account * board["enterprise_accounts"])
        player.analytics.set_targeted_ops_spend(by_plan={ENTERPRISE_PLAN: accounts})
        within_means = [tier["capacity_units"] for tier in view.capacity_tiers if tier["cost_per_day"] <= affordable]
        units = step["usage_units"] / step["days"]
        if view.later_rules:  # leads feel an overload, so there must be room for those who have only just signed
            units += step["new_individual_subscribers"] / step["days"] * _largest_appetite(view)
        tier = smallest_tier(within_means or [0], units, rules.utilisation)
        if tier != board["config"]["capacity_tier"]:
            player.infrastructure.set_capacity_tier(tier)

    def _priority(self, group: Group) -> float:
        """While cash is short, individuals come first, since they pay at once. Too little is known to rank them."""
        view = self._view
        if view.rich:
            return max(0.01, group.monthly_worth(view.price(group)))
        return view.parameters.enterprise_priority if group.is_enterprise else 1

    def _measure_scale(self) -> None:
        view = self._view
        if self._spend and view.day > self._bonus_day:
            name = max(self._spend, key=self._spend.__getitem__)
            daily_gain = (view.groups[name].bonus - self._bonuses[name]) / (view.day - self._bonus_day)
            self._scale = self._spend[name] / math.expm1(daily_gain / _GAIN) if daily_gain > 0 else 0
        self._bonus_day, self._bonuses = view.day, {name: group.bonus for name, group in view.groups.items()}

    def _upkeep(self, group: Group) -> float:
        """The gain a day that keeps a group's margin where it is."""
        view = self._view
        launches, rise = view.launches.pace(view.day)
        return (launches * COPIED_SHARE * group.uncopied + rise * (1 + EXTRA_REACTION)) / view.multiplier()

    def _wanted_spend(self, group: Group) -> float:
        view, rules = self._view, self._view.parameters
        most = rules.development_worth_share * group.monthly_worth(view.price(group)) / 30
        if view.days_left <= min(rules.development_stop_days, view.day):
            return 0
        if not self._scale:
            return most
        upkeep = self._upkeep(group)
        margin = group.margin(view.multiplier())
        fastest = _GAIN * math.log1p(most / self._scale)
        if margin + (fastest - upkeep) * view.multiplier() * view.days_left / 2 < 0 and margin < 0:
            return 0  # out of reach
        # One launch can copy twice the usual share.
        target = rules.headroom + rules.caution * group.doubt + 2 * COPIED_SHARE * group.uncopied
        gain = upkeep + (target - margin) / view.multiplier() / rules.catch_up_days
        if margin < rules.rush_margin:
            gain = max(gain, rules.fastest_gain)
        return self._scale * math.expm1(max(0.0, min(gain, fastest)) / _GAIN)


def _share_out(budget: float, wanted: dict[str, float], weights: dict[str, float]) -> dict[str, float]:
    """In proportion to the weights, with what one does not want going to the others."""
    shares, weight_left = {}, sum(weights.values())
    for name in sorted(wanted, key=lambda name: wanted[name] / weights[name]):
        shares[name] = max(0.0, min(wanted[name], budget * weights[name] / weight_left))
        budget, weight_left = budget - shares[name], max(weight_left - weights[name], 1e-9)
    return {name: round(share, 2) for name, share in shares.items() if share >= 0.01}
