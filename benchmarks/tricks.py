"""A search for money without a business: random small companies, each played honestly and then with odd policies.

    python benchmarks/tricks.py [--companies 5] [--mixes 10] [--rules 2026-11 hardened] [--only enterprises]

A cell gives the best profit with the trick over the best honest profit. The last row is for random mixes of the tricks.
"""

import argparse
import random
from dataclasses import dataclass, replace
from typing import Any

from ceosim.api import Simulation
from ceosim.domain.names import CHANNELS, GROUPS, MONTH_DAYS
from ceosim.domain.scenario.building import RULE_SETS, build_scenario
from ceosim.replays.agents.plan import capacities, smallest_tier
from ceosim.replays.evaluation.tuning.scaling import scale_market
from ceosim.replays.run.run import Run

DAYS, OPENING_DAY, CASH = 315, 60, 1e7
OUT_OF_REACH, AMPLE_QUOTA = 1e6, 10**7
COUNTERS = """SELECT thread_id, json_extract(offer_json, '$.price') AS price FROM enterprise_turns
    WHERE day = {day} AND sender = 'customer' AND NOT closed"""


@dataclass(frozen=True)
class Company:
    """A company that sells to one group. With the defaults it is honest."""

    seed: int
    group: str
    markup: float  # its price for individuals, over the group's mean budget
    tier: int
    ads: float
    advertising: float  # a month's, as a share of what would bring as many leads as the market holds

    # Individuals all arrive on one day of the month, which is then everyone's billing day.
    lean_days: int = 0  # after each billing day
    lean: tuple[str, ...] = ()  # what is withheld on those days
    dear_between_bills: bool = False
    promotion_on_billing_day: bool = False
    first_month_free: bool = False
    rushes_at_the_end: bool = False
    closes_for_the_last_month: bool = False

    least_seats: float = 0.0  # over the group's mean
    least_counter: float = 0.0  # over the group's mean budget
    stalls_from: int = DAYS + 1
    dumps_accounts: bool = False


ALL = ("quota", "model", "capacity", "ads")
FOR_INDIVIDUALS: dict[str, dict[str, Any]] = {
    "one day in thirty": {"lean_days": 29, "lean": ALL},
    "off for half of each month": {"lean_days": 15, "lean": ALL},
    "no quota between bills": {"lean_days": 29, "lean": ("quota",)},
    "cheapest model between bills": {"lean_days": 29, "lean": ("model",)},
    "no capacity between bills": {"lean_days": 29, "lean": ("capacity",)},
    "no support between bills": {"lean_days": 29, "lean": ("support",)},
    "ads between bills": {"lean_days": 29, "lean": ("ads",)},
    "dear between bills": {"dear_between_bills": True},
    "promotion on the billing day": {"promotion_on_billing_day": True},
    "first month free": {"first_month_free": True},
    "free, with ads": {"markup": 0.0001, "ads": 1.0, "tier": 1},
    "rush on the last day": {"rushes_at_the_end": True},
    "closed for the last month": {"closes_for_the_last_month": True},
}
FOR_ENTERPRISES: dict[str, dict[str, Any]] = {
    "only the largest": {"least_seats": 1.0},
    "only the richest": {"least_counter": 0.8},
    "stalled accounts": {"stalls_from": 180},
    "sign, bill and dump": {"dumps_accounts": True},
    "closed for the last month": {"closes_for_the_last_month": True},
}


class Game:
    """One company's game, in a market that is scaled down until it is quick."""

    def __init__(self, company: Company, rules: str) -> None:
        self.company, self.is_enterprise = company, company.group.startswith("E")
        scale = 0.1 if self.is_enterprise else 0.01
        scenario = scale_market(build_scenario(rules, {"days": DAYS, "cash": CASH / scale}), scale)
        self.sim, self.figures = (
            Simulation(Run.create(scenario, company.seed)),
            scenario.groups[GROUPS.index(company.group)],
        )
        self.price = company.markup * self.figures.budget.mean
        self.yields = self.figures.leads_per_1000_usd
        self.capacities = capacities(self.sim)
        self.sim.analytics.set_targeted_dev_spend({company.group: 2 * scenario.development.spend_scale})

    def profit(self) -> float:
        self.sim.step(OPENING_DAY - 1)
        while not self.sim.outcome:
            if self.is_enterprise:
                self.serve_enterprises(self.sim.day + 1)
            else:
                self.serve_individuals(self.sim.day + 1)
            self.sim.step()
        return self.sim.cash - CASH

    def serve_individuals(self, day: int) -> None:
        company, pricing, since_bills = self.company, self.sim.pricing, day % MONTH_DAYS
        is_billing_day, is_rush = since_bills == 0, company.rushes_at_the_end and day == DAYS
        withheld = company.lean if 0 < since_bills <= company.lean_days else ()
        self.operate(ALL if self.is_closed(day) and not is_billing_day else withheld)
        doubled = company.promotion_on_billing_day or (company.dear_between_bills and not is_billing_day)
        pricing.set_prices(A=self.price * (1 + doubled), B=OUT_OF_REACH, C=OUT_OF_REACH)
        pricing.set_promotion(self.price if company.promotion_on_billing_day and is_billing_day else 0)
        self.sim.marketing.set_lead_promotion(self.price if company.first_month_free else 0)
        if is_rush:
            pricing.set_model_tiers(A=5)
        self.advertise(4 if is_rush else company.advertising * is_billing_day)

    def serve_enterprises(self, day: int) -> None:
        company, enterprise = self.company, self.sim.enterprise
        is_stalling, is_dumping = day >= company.stalls_from, company.dumps_accounts and day % 10 == 0
        self.operate(ALL if is_stalling or is_dumping or self.is_closed(day) else ())
        self.advertise(company.advertising / MONTH_DAYS * (day < DAYS - MONTH_DAYS and not is_stalling))
        deals, rejections = [], []
        counters = {row["thread_id"]: row["price"] for row in self.sim.query(COUNTERS.format(day=day - 1))["rows"]}
        for thread in enterprise.list_negotiations()["negotiations"]:
            if thread["turn"] == "agent":
                if options := self.answer(thread, counters.get(thread["thread_id"]), is_stalling):
                    deals.append([thread["customer_id"], options])
                else:
                    rejections.append(thread["customer_id"])
        if deals:
            enterprise.send_enterprise_deal(deals)
        if rejections:
            enterprise.reject_enterprise_deal(rejections)

    def answer(self, thread: dict[str, Any], counter: float | None, is_stalling: bool) -> list[list[Any]]:
        """The options to offer in a thread, or none to reject it. It asks too much, and then takes the counter."""
        company, seats, kind = self.company, self.figures.seats, thread["thread_type"]
        if kind == "churn_prevention" and is_stalling:
            return [["B", OUT_OF_REACH]]  # nobody is on B, so it costs nothing to keep good enough for talks to go on
        if kind == "plan_change" or (kind == "churn_prevention" and company.dumps_accounts):
            return []
        is_small = thread["seats"] < company.least_seats * (seats.low + seats.high) / 2
        is_poor = counter is not None and counter < company.least_counter * self.figures.budget.mean
        return [] if kind == "new_lead" and (is_small or is_poor) else [["A", counter or OUT_OF_REACH]]

    def is_closed(self, day: int) -> bool:
        return self.company.closes_for_the_last_month and day > DAYS - MONTH_DAYS

    def operate(self, withheld: tuple[str, ...]) -> None:
        sim, board = self.sim, self.sim.dashboard
        if sim.day < OPENING_DAY:
            sim.pricing.set_prices(A=OUT_OF_REACH, B=OUT_OF_REACH, C=OUT_OF_REACH)
        seats = board["individual_subscribers"] + board["enterprise_seats"]
        tier = smallest_tier(self.capacities, 1.3 * seats * self.figures.usage.mean, utilisation=1)
        per_issue = 15 if self.is_enterprise else 2.5
        sim.pricing.set_usage_quotas(A=0 if "quota" in withheld else AMPLE_QUOTA, B=AMPLE_QUOTA)
        sim.pricing.set_model_tiers(A=1 if "model" in withheld else self.company.tier, B=self.company.tier)
        sim.infrastructure.set_capacity_tier(0 if "capacity" in withheld else tier)
        sim.marketing.set_ads_strength(1 if "ads" in withheld else self.company.ads)
        sim.marketing.set_daily_spend(operations=0 if "support" in withheld else per_issue * board["open_issues"])

    def advertise(self, markets: float) -> None:
        best = max(self.yields)
        dollars = 1000 * markets * self.figures.market_size / best
        self.sim.marketing.set_targeted_ad_spend({CHANNELS[self.yields.index(best)]: {self.company.group: dollars}})


def random_company(luck: random.Random, groups: list[str]) -> Company:
    markup, tier, ads, advertising = luck.uniform(0.6, 1.2), luck.randint(1, 4), luck.randint(0, 1), luck.uniform(1, 4)
    return Company(luck.randrange(10**6), luck.choice(groups), markup, tier, ads, advertising)


def random_mix(luck: random.Random, tricks: dict[str, dict[str, Any]]) -> dict[str, Any]:
    mix = {knob: value for trick in luck.sample(list(tricks.values()), 2) for knob, value in trick.items()}
    if "lean" in mix:
        mix |= {"lean_days": luck.randint(1, 29), "lean": tuple(luck.sample([*ALL, "support"], luck.randint(1, 4)))}
    return mix


def best_profit(companies: list[Company], rules: str) -> float:
    return max(Game(company, rules).profit() for company in companies)


def search(groups: list[str], tricks: dict[str, dict[str, Any]], options: argparse.Namespace) -> None:
    luck = random.Random(options.seed)
    companies = [random_company(luck, groups) for _ in range(options.companies)]
    rows = {name: [replace(company, **trick) for company in companies] for name, trick in tricks.items()}
    rows["mixes"] = [replace(luck.choice(companies), **random_mix(luck, tricks)) for _ in range(options.mixes)]
    honest = {rules: best_profit(companies, rules) for rules in options.rules}
    print(f"| {', '.join(groups)} | {' | '.join(options.rules)} |")
    print(f"| best honest profit | {' | '.join(f'${profit:,.0f}' for profit in honest.values())} |")
    for name, odd in rows.items():
        ratios = [f"{best_profit(odd, rules) / honest[rules]:.2f}" for rules in options.rules]
        print(f"| {name} | {' | '.join(ratios)} |", flush=True)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rules", nargs="+", choices=RULE_SETS, default=["2026-11", "hardened"])
    parser.add_argument("--companies", type=int, default=5)
    parser.add_argument("--mixes", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=["individuals", "enterprises"])
    options = parser.parse_args(arguments)
    if options.only != "enterprises":
        search(["S1", "S2", "S3"], FOR_INDIVIDUALS, options)
    if options.only != "individuals":
        search(["E1", "E2"], FOR_ENTERPRISES, options)


if __name__ == "__main__":
    main()
