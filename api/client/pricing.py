"""Prices, models, quotas and promotions of the plans A, B and C. The manual is docs/api/pricing.json."""

from typing import Any

from ._names import Amounts, tool


@tool
def set_prices(A: float | None = None, B: float | None = None, C: float | None = None) -> Any:
    """Set monthly list prices in dollars. Returns `{updated, current}`."""


@tool
def set_model_tiers(A: int | None = None, B: int | None = None, C: int | None = None) -> Any:
    """Set model tiers, from 1 to 5. Returns `{updated, current}`."""


@tool
def set_usage_quotas(A: float | None = None, B: float | None = None, C: float | None = None) -> Any:
    """Set the units a day that a subscription, or under later rules a seat, may use. Returns `{quotas}`."""


@tool
def set_promotion(
    global_promotion: float | None = None,
    by_group: Amounts | None = None,
    by_customer: Amounts | None = None,
    by_group_plan: dict[str, Amounts] | None = None,
) -> Any:
    """Take dollars per seat off subscribers' bills. Returns `{global, by_group, by_customer, by_group_plan}`."""
