"""Every judgement that `strong` makes is a number with a name here."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

# The defaults that differ under the later rules, `2026-11` and `hardened`.
_LATER_DEFAULTS: dict[str, Any] = {
    "opening_days": 70,
    "reserve_days": 8,
    "first_wave_days": 31,
    "development_income_share": 0.5,
    "most_development_share": 0.35,
    "catch_up_days": 35,
    "headroom": 1.6,
    "least_doubt": 0.45,
    "enterprise_priority": 0.7,
    "tier_3_from": 1.0,
    "tier_4_from": 1.0,
    "upkeep_ratio": 1.5,
    "utilisation": 0.6,
    "daily_fill": 0.1,
    "payback_months": 1.6,
}


@dataclass(kw_only=True)
class Parameters:
    """The numbers by which `strong` decides, with their defaults."""

    # Pace
    opening_days: int = 45  # it decides daily until then
    decision_days: int = 3  # and this often afterwards
    funded_multiple: float = 2.5  # of the opening cash; until it has that, it sells to the first individuals only
    rich_multiple: float = 10  # likewise; from then on, cash is no constraint
    ample_multiple: float = 60  # likewise; until then, the groups' own prices are still rising
    study_multiple: float = 3  # likewise; with less to spare, it buys no studies
    reserve_days: float = 15  # of running on the cheapest model, never invested
    first_wave_days: int = 0  # until this long after it is funded, it keeps running costs back and is not yet rich
    research_cash_share: float = 0.2  # the most that one decision spends on finding groups, and on studying them

    # Product
    development_cash_share: float = 0.09  # a day of development may take this much of the cash
    development_income_share: float = 0.25  # and of a day's income
    most_development_share: float = 0.2  # but never more than this much of the cash
    development_worth_share: float = 0.5  # the most that it takes of what a group can bring in
    fastest_gain: float = 0.075  # quality a day, for a group that is not yet satisfied
    rush_margin: float = 1.0  # the quality over its floor at which a group counts as satisfied
    catch_up_days: float = 75  # to restore a satisfied group's margin
    headroom: float = 1.2  # quality kept above a group's floor
    caution: float = 0.63  # more of it, in standard deviations of the floor's estimate
    study_doubt: float = 1.5  # a group is studied again when its estimate is this many times worse than a study's
    least_doubt: float = 0.0  # and off by this much; below it, more headroom is cheaper than a study
    enterprise_priority: float = 0.2  # against a group of individuals, while cash is short
    stopgap_tier: int = 3
    tier_margin: float = 0.7  # individuals get a better model until a cheaper one is this far above their floor
    tier_3_from: float = 0.68  # share of the game; the cheap tier 2 serves until then
    tier_4_from: float = 0.81
    upkeep_ratio: float = math.inf  # or sooner, once upkeep costs this many times what the next model would add
    projects_from: float = 0.84  # rivals soon copy R&D, so it is kept for late in the game
    development_stop_days: int = 35  # before the end
    utilisation: float = 1.2  # of capacity; a little overload costs less than the next tier
    support_per_issue: float = 2.2  # dollars a day
    support_per_account: float = 5

    # Individuals
    opening_markup: float = 0.85  # the price, over the budget of the two richest groups
    markup: float = 1.21
    lead_worth: float = 16  # where each group has its own price, this over its budget is the share that can pay it
    premium_markup: float = 1.4  # plan B's price over plan A's
    least_conversion: float = 0.06  # a group with fewer members who can pay is left alone
    daily_fill: float = 0.12  # the share of a market that a day's advertising aims to win
    advertising_cash_share: float = 0.5
    advertising_hurdle: float = 2.0  # the return wanted of a first bill while cash is short
    payback_months: float = 2.0

    # Enterprises
    deal_headroom: float = 0.6  # above the floor, before leads are answered
    haggle: float = 0.13  # added to a lead's first counter-offer
    retention_cut: float = 0.12  # offered to an account that threatens to leave

    # What `ceosim tune` searches
    search_space: ClassVar[dict[str, tuple[float, float]]] = {
        "catch_up_days": (20.0, 90.0),
        "headroom": (0.5, 2.0),
        "caution": (0.5, 2.5),
        "tier_3_from": (0.3, 1.0),
        "tier_4_from": (0.65, 1.0),
        "projects_from": (0.65, 0.95),
        "markup": (1.0, 1.5),
    }


def under_later_rules(given: Mapping[str, Any]) -> Parameters:
    """These parameters, with the later rules' defaults for the rest."""
    return Parameters(**{**_LATER_DEFAULTS, **given})
