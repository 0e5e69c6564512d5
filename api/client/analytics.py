"""Reading the state of the company, and spending aimed at groups. The manual is docs/api/analytics.json."""

from typing import Any

from ._names import Amounts, tool


@tool
def get_social_posts(days: int = 7, limit: int = 50) -> Any:
    """Returns `{posts, total}` for the latest days, newest first."""


@tool
def set_targeted_ops_spend(
    targeted_spend: Amounts | None = None,
    by_group: Amounts | None = None,
    by_plan: Amounts | None = None,
    by_group_plan: dict[str, Amounts] | None = None,
    by_customer: Amounts | None = None,
) -> Any:
    """Spend extra dollars a day on support. `targeted_spend` is `by_group`.

    Returns `{by_group, by_plan, by_group_plan, by_customer, total_extra_per_day, targeted_spend}`.
    """


@tool
def set_targeted_dev_spend(targeted_spend: Amounts) -> Any:
    """Replace all development aimed at groups, in dollars a day. Returns `{targeted_spend, total_extra_per_day}`."""


@tool
def get_settings() -> Any:
    """Show every setting now in force.

    Returns `{prices, model_tiers, usage_quotas, daily_spend, capacity_tier}`, and each targeted setting.
    """


@tool
def get_dashboard() -> Any:
    """Show the dashboard as data.

    Returns `{day, days, outcome, cash, mrr, last_step, config, quality, posts, inbox}`, and counts of customers.
    """


@tool
def log_rationale(rationale: str, context: Any = None) -> Any:
    """Record a memo. Returns `{logged}`."""


@tool
def log_forecast(predictions: dict[str, Amounts]) -> Any:
    """Record forecasts of cash, as `{"cash_1wk": {point, lower, upper}, ...}`. Returns `{logged}`."""
