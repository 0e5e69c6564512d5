"""Finding and studying customer groups. The manual is docs/api/market.json."""

from typing import Any

from ._names import tool


@tool
def research_market() -> Any:
    """Pay to search for a new group. Returns `{discovered_group_id}`, or `{cost}` if none was found."""


@tool
def research_group(group_id: str, target_level: int | None = None) -> Any:
    """Pay for a study of a group. Returns `{group_id, new_level, expected_completion_day, is_refresh}`."""


@tool
def get_market_overview() -> Any:
    """Returns `{known_groups, undiscovered_count, macroeconomic}`."""


@tool
def get_group_insights(group_id: str) -> Any:
    """Estimate a known group's traits, and its influence on others.

    Returns `{group_id, group_name, segment, info_level, noise, estimates, network_influence, reputation_influence}`.
    """
