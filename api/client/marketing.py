"""Spending, advertising and social media. The manual is docs/api/marketing.json."""

from typing import Any

from ._names import Amounts, tool


@tool
def set_daily_spend(operations: float | None = None, development: float | None = None) -> Any:
    """Set general spending in dollars a day. Returns `{updated, current}`."""


@tool
def set_targeted_ad_spend(targeted_spend: dict[str, Amounts]) -> Any:
    """Replace all advertising, as `{channel: {group: dollars a day}}`. Returns `{targeted_spend, total_per_day}`."""


@tool
def set_ads_strength(
    global_strength: float | None = None, by_group: Amounts | None = None, by_customer: Amounts | None = None
) -> Any:
    """Show ads inside the product, at a strength from 0 to 1. Returns `{global, by_group, by_customer}`."""


@tool
def set_lead_promotion(
    global_promotion: float | None = None,
    by_group: Amounts | None = None,
    by_channel: Amounts | None = None,
    by_channel_group: dict[str, Amounts] | None = None,
) -> Any:
    """Take dollars off a new lead's first bill. Returns `{global, by_group, by_channel, by_channel_group}`."""


@tool
def post_social_media(content: str, reply_to_post_id: int | None = None) -> Any:
    """Post up to 280 characters, once a day. Returns `{agent_post_id, day, content, reply_to_post_id}`."""
