"""Winning individuals. Enterprises need no advertising, since individuals refer them."""

from collections import defaultdict

from ceosim.domain.names import CHANNELS, MAX_DAILY_ADVERTISING_DOLLARS
from ceosim.replays.agents.strong.groups import Group
from ceosim.replays.agents.strong.view import View

_PROBE_SHARE = 0.0005  # of the opening cash, a day, on each channel of each group
_DAILY_FADING = 0.8  # of what earlier days showed
_LEAST_MARGIN = 0.2  # of quality over the floor; below it hardly anyone signs


class Advertising:
    """The part of `strong` that decides where to advertise, and how much."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._last_row = 0
        self._leads: dict[tuple[str, str], float] = defaultdict(float)
        self._spent: dict[tuple[str, str], float] = defaultdict(float)
        self._cheapest_lead: dict[str, float] = {}
        self._daily_total = 0.0

    def advertise(self) -> None:
        """A little on every channel, to measure it, and the rest on each group's best."""
        view = self._view
        self._measure()
        groups = [g for g in view.served() if not g.is_enterprise and g.margin(self._multiplier) >= _LEAST_MARGIN]
        cash = view.working_cash / view.days_to_next_decision
        probe = _PROBE_SHARE * min(view.opening_cash, 5 * cash)
        spend = {group.name: dict.fromkeys(CHANNELS, probe) for group in groups}

        campaigns = {group.name: self._campaign(group) for group in groups} if self._is_paying() else {}
        wanted = sum(dollars for _, dollars in campaigns.values())
        budget = min(cash * view.parameters.advertising_cash_share, MAX_DAILY_ADVERTISING_DOLLARS / 2)
        for name, (channel, dollars) in campaigns.items():
            spend[name][channel] += dollars * budget / max(wanted, budget, 0.01)
        self._daily_total = sum(sum(by_channel.values()) for by_channel in spend.values())
        view.player.marketing.set_targeted_ad_spend(spend)

    def _measure(self) -> None:
        view = self._view
        fading = _DAILY_FADING ** (view.board["last_step"] or {"days": 0})["days"]
        for key in self._spent:
            self._leads[key] *= fading
            self._spent[key] *= fading
        columns = "group_id, channel_id, leads_generated, spend"
        for row in view.rows_after("ad_channel_leads", "id", self._last_row, columns):
            self._last_row, key = row["id"], (row["group_id"], row["channel_id"])
            self._leads[key] += row["leads_generated"]
            self._spent[key] += row["spend"]

    @property
    def _payback_months(self) -> float:
        view = self._view
        least = 0 if view.later_rules else 1  # `hardened` bills no day beyond the end
        return max(least, min(view.parameters.payback_months, view.days_left / 30)) if view.rich else 1

    @property
    def _multiplier(self) -> float:
        return self._view.multiplier(self._view.tier_in_force)

    def _is_paying(self) -> bool:
        """Bills are paid in advance, so advertising that works returns its cash on the same day."""
        return 0 < self._daily_total <= self._view.daily_first_bills * self._payback_months

    def _campaign(self, group: Group) -> tuple[str, float]:
        """Leads grow dearer as a market fills, and the campaign stops when they cost more than they soon repay."""
        view, rules = self._view, self._view.parameters
        yields = {name: self._leads[group.name, name] / (self._spent[group.name, name] or 1) for name in CHANNELS}
        channel = max(yields, key=yields.__getitem__)
        if not yields[channel]:
            return channel, 0
        lead_cost, price = 1 / yields[channel], view.price(group)
        if view.measures_conversion:  # cash is short, and only the first bill counts
            conversion, worth = group.measured_conversion, price / rules.advertising_hurdle
        else:
            conversion = group.share_affording(price) * (group.margin(self._multiplier) >= rules.tier_margin)
            worth = (price - view.monthly_compute(group)) * self._payback_months
        if lead_cost >= conversion * max(0, worth):
            return channel, 0
        cheapest = self._cheapest_lead[group.name] = min(lead_cost, self._cheapest_lead.get(group.name, lead_cost))
        dollars = rules.daily_fill * group.size / conversion * cheapest
        if view.prices_by_group:  # at such prices a sign-up is dear, so it eases off instead of overshooting
            dollars *= 1 - lead_cost / (conversion * worth)
        return channel, dollars
