"""Negotiations with enterprise customers. The manual is docs/api/enterprise.json."""

from typing import Any

from ._names import tool


@tool
def send_enterprise_deal(deals: Any) -> Any:
    """Make offers, as `[[customer_id, [[plan, price_per_seat], ...]], ...]`. Returns `{results}`."""


@tool
def reject_enterprise_deal(deals: Any) -> Any:
    """Close the threads of a list of customer ids. Returns `{results}`."""


@tool
def list_negotiations() -> Any:
    """List the live threads, with whose turn it is and the deadline. Returns `{negotiations}`."""
