"""An action is a vector of numbers from -1 to 1. Each moves one lever, and together they become tool calls."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ceosim.domain.command import Data
from ceosim.domain.names import CHANNELS, GROUPS, PLANS
from ceosim.engine.errors import Refused
from ceosim.replays.run.player import Player

_MAX_PRICE = 1_000
_MAX_QUOTA = 1_000_000
_MAX_DAILY_SPEND = 50_000  # all 130 advertising levers together then stay within the game's limit

# The order is a promise to trained policies: a change needs a new version in the environment's id.
LEVERS = (
    *(f"{setting}.{plan}" for setting in ("price", "model_tier", "quota", "offer") for plan in PLANS),
    "operations",
    "development",
    "capacity_tier",
    "research_project",
    "research_market",
    *(f"{target}.{group}" for target in ("operations", "development", *CHANNELS) for group in GROUPS),
)


def tool_calls(action: Any, player: Player, top_research_tier: int) -> Data:
    """Each tool's arguments, by its name. Levers of groups that are not yet discovered do nothing."""
    lever = dict(zip(LEVERS, _positions(action), strict=True))
    known = list(player.dashboard["quality"]["by_group"])

    def spends(target: str) -> dict[str, float]:
        amounts = {group: _amount(lever[f"{target}.{group}"], _MAX_DAILY_SPEND) for group in known}
        return {group: amount for group, amount in amounts.items() if amount}

    calls: Data = {
        "set_prices": {plan: _amount((lever[f"price.{plan}"] + 1) / 2, _MAX_PRICE) or 1 for plan in PLANS},
        "set_model_tiers": {plan: _choice(lever[f"model_tier.{plan}"], range(1, 6)) for plan in PLANS},
        "set_usage_quotas": {plan: round(_amount((lever[f"quota.{plan}"] + 1) / 2, _MAX_QUOTA)) for plan in PLANS},
        "set_daily_spend": {name: _amount(lever[name], _MAX_DAILY_SPEND) for name in ("operations", "development")},
        "set_capacity_tier": {"tier": _choice(lever["capacity_tier"], range(8))},
        "set_targeted_ops_spend": {"by_group": spends("operations")},
        "set_targeted_dev_spend": {"targeted_spend": spends("development")},
        "set_targeted_ad_spend": {"targeted_spend": {name: spend for name in CHANNELS if (spend := spends(name))}},
    }
    if lever["research_project"] > 0:
        calls["start_research_project"] = {"tier": math.ceil(top_research_tier * lever["research_project"])}
    if lever["research_market"] > 0:
        calls["research_market"] = {}
    offer = [[plan, price] for plan in PLANS if (price := _amount(lever[f"offer.{plan}"], _MAX_PRICE))]
    if offer and (deals := [[customer_id, offer] for customer_id in _awaiting_an_offer(player)]):
        calls["send_enterprise_deal"] = {"deals": deals}
    return calls


def _positions(action: Any) -> list[float]:
    try:
        vector = np.asarray(action, dtype=float).reshape(len(LEVERS))
    except (TypeError, ValueError):
        raise Refused(f"an action is {len(LEVERS)} numbers, or a mapping of tools' names to arguments.") from None
    if np.isnan(vector).any():
        raise Refused(f"the action's lever {LEVERS[np.isnan(vector).argmax()]} is NaN.")
    return [float(position) for position in vector.clip(-1, 1)]


def _amount(position: float, most: float) -> float:
    """Nothing up to 0, and from there a logarithmic scale from 1 to `most`."""
    return round(math.pow(most, position), 2) if position > 0 else 0


def _choice(position: float, choices: Sequence[int]) -> int:
    return choices[min(int((position + 1) / 2 * len(choices)), len(choices) - 1)]


def _awaiting_an_offer(player: Player) -> Iterator[int]:
    threads = player.enterprise.list_negotiations()["negotiations"]
    return (thread["customer_id"] for thread in threads if thread["turn"] == "agent")
