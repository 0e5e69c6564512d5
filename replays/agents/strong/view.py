"""The company and its market as `strong` sees them today: the dashboard, insights and the feed."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from statistics import fmean
from typing import Any

from ceosim.domain.command import Data
from ceosim.replays.agents.strong.feed import Launches
from ceosim.replays.agents.strong.groups import Group
from ceosim.replays.agents.strong.parameters import Parameters, under_later_rules
from ceosim.replays.run.player import Player

_LOOKAHEAD_DAYS = 3
_MEASURED_UNTIL_DAY = 120
_SHORTAGE_POWER = 0.7
_LEAST_LIST_MARKUP = 2  # over the common price
_OPENING_CASH = "SELECT amount FROM ledger WHERE day = 0 AND category = 'initial_funding'"
_CONVERSIONS = """
    SELECT group_id, COUNT(*) AS leads, SUM(status != 'lost') AS sign_ups, MAX(customer_id) AS last_lead
    FROM subscriptions JOIN customers USING (customer_id)
    WHERE customer_id > {after} AND customer_type = 'small' GROUP BY group_id
"""


class View:
    """What `strong` knows of the company and its market, refreshed each turn."""

    def __init__(self, player: Player, given: Mapping[str, Any]) -> None:
        self.player, self.board = player, player.dashboard
        self.later_rules = "game_over" in self.board  # `2026-11` and `hardened`, whose dashboards alone have this
        self.parameters = under_later_rules(given) if self.later_rules else Parameters(**given)
        self.opening_cash: float = player.query(_OPENING_CASH)["rows"][0]["amount"]
        self.most_cash = player.cash
        self.groups: dict[str, Group] = {}
        self.hidden_groups = 0
        self.least_tier = 2
        self.launches = Launches(are_quoted=not self.later_rules)
        costs = player.infrastructure.get_cost_info()
        self._models, self.capacity_tiers = costs["model_tiers"], list(costs["capacity_tiers"].values())
        self._last_lead = 0
        self._last_unfunded_day, self._dearest_day = -math.inf, 0.0
        self._first_groups = set(self.board["quality"]["by_group"])
        self._read_until_day = player.day

    def refresh(self, player: Player) -> None:
        self.player, self.board = player, player.dashboard
        self.most_cash = max(self.most_cash, player.cash)
        self._dearest_day = max(self._dearest_day, self.running_cost(self.tier_in_force))
        if not self.funded:
            self._last_unfunded_day = self.day
        quality = self.board["quality"]
        if quality["by_group"].keys() != self.groups.keys():
            self.meet_new_groups()
        for name, group in self.groups.items():
            group.see_quality(quality["base"] + quality["global_bonus"], quality["by_group"][name]["bonus"])
        for day, size in self._new_launches():
            self._read_studies(day)
            for group in self.groups.values():
                group.see_launch(size)
        self._read_studies(self.day)
        self._measure_conversions()

    def meet_new_groups(self) -> None:
        overview = self.player.market.get_market_overview()
        self.hidden_groups = overview["undiscovered_count"]
        for known in overview["known_groups"]:
            if (name := known["group_id"]) not in self.groups:
                self.groups[name] = Group(name, known["segment"] == "Enterprise")
                self.groups[name].read(self.player.market.get_group_insights(name))
                if self.day and name in self._first_groups:  # taken over from another player, with stale insights
                    self.groups[name].floor_variance += self.board["quality"]["by_group"][name]["bonus"] ** 2 / 16

    @property
    def day(self) -> int:
        return int(self.board["day"])

    @property
    def days_left(self) -> int:
        return int(self.board["days"]) - self.day

    @property
    def progress(self) -> float:
        return self.day / int(self.board["days"])

    @property
    def funded(self) -> bool:
        return self.most_cash >= self.opening_cash * self.parameters.funded_multiple

    @property
    def rich(self) -> bool:
        return self.most_cash >= self.opening_cash * self.parameters.rich_multiple and not self._days_to_renewals

    @property
    def measures_conversion(self) -> bool:
        return not self.rich and self.day <= _MEASURED_UNTIL_DAY

    @property
    def days_to_next_decision(self) -> int:
        return 1 if self.day < self.parameters.opening_days else self.parameters.decision_days

    def running_cost(self, tier: int) -> float:
        """Of a day's support, capacity and compute, if everyone used this model."""
        step, config = self.board["last_step"], self.board["config"]
        units = step["usage_units"] / step["days"] if step else 0
        capacity = self.capacity_tiers[config["capacity_tier"]]["cost_per_day"]
        return float(config["daily_spend"]["operations"] + capacity + units * self._unit_cost(tier))

    def cash_after(self, tier: int) -> float:
        """Beyond the reserve, and some days on this model. A month can pass before new subscribers pay again."""
        rules = self.parameters
        return self.player.cash - rules.reserve_days * self.running_cost(1) - _LOOKAHEAD_DAYS * self.running_cost(tier)

    @property
    def working_cash(self) -> float:
        """For advertising, which returns it on the same day."""
        return max(0.0, self.cash_after(self.planned_tier))

    @property
    def spare_cash(self) -> float:
        """For investments. What the first wave of subscribers will cost is kept: `hardened` lets no cut save it."""
        if not self.funded or not self._days_to_renewals:
            return self.working_cash
        newcomers = self.daily_first_bills / 2  # their usage has yet to show
        return max(0.0, self.working_cash - self._days_to_renewals * self._dearest_day - newcomers)

    @property
    def _days_to_renewals(self) -> float:
        return max(0, self._last_unfunded_day + self.parameters.first_wave_days - self.day)

    @property
    def tier_in_force(self) -> int:
        """The model of plan A."""
        return int(self.board["config"]["model_tiers"]["A"])

    @property
    def daily_first_bills(self) -> float:
        step = self.board["last_step"]
        return float(step["new_individual_subscribers"] / step["days"] * self._usual_first_bill()) if step else 0

    @property
    def daily_income(self) -> float:
        return max(self.daily_first_bills, float(self.board["mrr"]) / 30)

    @property
    def planned_tier(self) -> int:
        """A cheap model forgoes a share of all quality, so it stops paying as quality piles up."""
        rules = self.parameters
        return max(self.least_tier, 2 + (self.progress >= rules.tier_3_from) + (self.progress >= rules.tier_4_from))

    def multiplier(self, tier: int | None = None) -> float:
        return float(self._models[str(tier or self.planned_tier)]["quality_multiplier"])

    def monthly_compute(self, group: Group, tier: int | None = None) -> float:
        return 30 * group.usage * self._unit_cost(tier or self.planned_tier)

    @property
    def individuals(self) -> list[Group]:
        return [group for group in self.groups.values() if not group.is_enterprise]

    @property
    def common_price(self) -> float:
        """For all groups: low while cash is short, and then high, since a market holds only so many subscribers."""
        rules = self.parameters
        trusted = [group for group in self.individuals if not group.is_budget_rough or group.name in self._first_groups]
        richest = sorted(group.budget for group in trusted)[-2:]
        return max(1, round((rules.markup if self.rich else rules.opening_markup) * fmean(richest or [1])))

    @cached_property
    def prices_by_group(self) -> bool:
        """Whether promotions set each group's price. Leads must see them, and nobody may have signed at a low list
        price, as in a game taken over: a subscriber keeps that price, and would get the promotion too."""
        is_listed_high = self.board["config"]["prices"]["A"] >= _LEAST_LIST_MARKUP * self.common_price
        return self.later_rules and (is_listed_high or not self.board["individual_subscribers"])

    def price(self, group: Group) -> float:
        """What plan A should cost a group. A price of its own rises with cash, since it takes more leads to fill at."""
        if not self.prices_by_group:
            return self.common_price
        rules = self.parameters
        opening = rules.opening_markup * group.budget + self.monthly_compute(group, self.tier_in_force) / 2
        if not self.funded or group.is_budget_rough:
            return max(1, round(opening))
        shortage = max(1, rules.ample_multiple * self.opening_cash / max(self.most_cash, 1))
        share = rules.lead_worth * shortage**_SHORTAGE_POWER / max(group.budget, 0.01)
        return max(1, round(max(opening, group.price_afforded_by(min(0.5, share)))))

    def charged(self, group: Group) -> float:
        """What plan A costs a group now."""
        return float(self.board["config"]["prices"]["A"]) - group.discount

    def served(self) -> list[Group]:
        """The groups worth building for."""

        def is_served(group: Group) -> bool:
            if group.is_enterprise:
                return self.funded
            if self.prices_by_group or (group.name in self._first_groups and group.is_budget_rough):
                return True
            return group.share_affording(self.price(group)) >= self.parameters.least_conversion

        return list(filter(is_served, self.groups.values()))

    def rows_after(self, table: str, key: str, after: int, columns: str, condition: str = "1") -> Iterator[Data]:
        """A query returns only so many rows, so this asks until there are no more."""
        while True:
            sql = f"SELECT {key}, {columns} FROM {table} WHERE {key} > {after} AND {condition} ORDER BY {key}"
            page = self.player.query(sql)
            yield from page["rows"]
            if not page.get("truncated"):
                return
            after = page["rows"][-1][key]

    def _unit_cost(self, tier: int) -> float:
        return float(self._models[str(tier)]["cost_per_usage_unit"])

    def _usual_first_bill(self) -> float:
        sign_ups = [group.recent_sign_ups for group in self.individuals]
        discount = fmean([group.discount for group in self.individuals], sign_ups) if any(sign_ups) else 0
        return float(self.board["config"]["prices"]["A"]) - discount

    def _measure_conversions(self) -> None:
        """Only while the company is small: the first insights are rough, and the tables are still quick to read."""
        if not self.measures_conversion:
            return
        for row in self.player.query(_CONVERSIONS.format(after=self._last_lead))["rows"]:
            self._last_lead = max(self._last_lead, row["last_lead"])
            group = self.groups[row["group_id"]]
            group.see_leads(row["leads"], row["sign_ups"], self.charged(group), self.multiplier(self.tier_in_force))
            if self.prices_by_group and not self.funded:
                group.doubt_budget()

    def _new_launches(self) -> list[tuple[int, float]]:
        posts = self.rows_after("social_media_posts", "post_id", 0, "day, content", f"day > {self._read_until_day}")
        self._read_until_day = self.day
        return self.launches.read(posts)

    def _read_studies(self, until_day: int) -> None:
        for group in self.groups.values():
            if group.study_due_day is not None and group.study_due_day <= until_day:
                group.read(self.player.market.get_group_insights(group.name))
