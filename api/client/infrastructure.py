"""Capacity and its costs. The manual is docs/api/infrastructure.json."""

from typing import Any

from ._names import tool


@tool
def set_capacity_tier(tier: int) -> Any:
    """Set the capacity tier, from 0 to 7. Returns `{tier, capacity_units, cost_per_day}`."""


@tool
def get_cost_info() -> Any:
    """Returns `{model_tiers, capacity_tiers, note}`."""
