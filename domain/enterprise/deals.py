"""Reading a batch of deals, in each of the forms that players send. A bad item fails alone, or fails the batch."""

from collections.abc import Callable
from typing import Any, TypeVar

from ceosim.domain.command import Data
from ceosim.domain.names import MAX_DOLLARS, PLAN_INDEX
from ceosim.domain.state.customer import MAX_OPTIONS, Options
from ceosim.engine.errors import Refused

Detail = TypeVar("Detail")
Outcome = TypeVar("Outcome")


class BadDeal(Exception):
    """The failure of one item in a batch. The message is the item's `error`."""


def handle_batch(
    deals: Any, read_detail: Callable[[Any], Detail], handle: Callable[[int, Detail], Outcome], all_or_nothing: bool
) -> tuple[Data, list[Outcome]]:
    """Handle each deal, and return the player's result and the outcomes of those that went through.

    Items that cannot be read come first in the result. The call is refused if every item fails or, when it is all
    or nothing, if any does.
    """
    unread: list[Data] = []
    results: list[Data] = []
    outcomes: dict[int, Outcome] = {}
    for deal in deals if isinstance(deals, list) else [deals]:
        result: Data = {}
        try:
            customer_id = result["customer_id"] = _customer_id(deal)
            detail = read_detail(deal)
        except BadDeal as error:
            unread.append(result | {"error": str(error)})
            continue
        try:
            if customer_id in outcomes:
                raise BadDeal("duplicate customer_id")
            outcomes[customer_id] = handle(customer_id, detail)
            results.append(result | {"success": True})
        except BadDeal as error:
            results.append(result | {"error": str(error)})
    results = unread + results
    if not outcomes or (all_or_nothing and len(outcomes) < len(results)):
        failures = [item for item in results if "error" in item]
        causes = "; ".join(f"customer {item.get('customer_id', '?')}: {item['error']}" for item in failures[:5])
        rule = ", since one bad item refuses the whole batch" if outcomes else ""
        raise Refused(f"no deal went through{rule}: {causes or 'the list of deals is empty'}.")
    return {"results": results}, list(outcomes.values())


def read_options(deal: Any, strictly: bool) -> Options:
    """The first three options that a deal offers. Read strictly, every option must be sound and name its plan."""
    if not isinstance(deal, dict) and not (isinstance(deal, list) and len(deal) >= 2):
        raise BadDeal("invalid format")
    offerings = deal.get("offerings") if isinstance(deal, dict) else deal[1]
    if not isinstance(offerings, list) or not offerings:
        raise BadDeal("offerings required")
    options = Options(count=min(len(offerings), MAX_OPTIONS))
    for index, offering in enumerate(offerings if strictly else offerings[:MAX_OPTIONS]):
        plan, price = _offering(offering, f"offering {index}", None if strictly else "B")
        if index < MAX_OPTIONS:
            options.plans[index], options.prices[index] = plan, price
    return options


def _customer_id(deal: Any) -> int:
    given = deal[0] if isinstance(deal, list) and deal else deal
    if isinstance(deal, dict):
        given = deal.get("customer_id")
    if given is None:
        raise BadDeal("missing customer_id")
    if isinstance(given, str) and given is not deal and given.strip().isdecimal() and len(given) < 16:
        return int(given)
    if type(given) is not int:
        raise BadDeal("invalid format")
    return given


def _offering(offering: Any, label: str, default_plan: str | None) -> tuple[int, float]:
    if isinstance(offering, dict):
        plan, price = offering.get("plan", default_plan), offering.get("price", offering.get("price_per_seat"))
    elif not isinstance(offering, list):
        raise BadDeal(f"{label} invalid")
    elif len(offering) < 2:
        raise BadDeal(f"{label} too short")
    else:
        plan, price = offering[:2]
    if price is None:
        raise BadDeal(f"{label} missing price")
    if not isinstance(plan, str) or plan not in PLAN_INDEX:
        raise BadDeal(f"{label} invalid: the plan must be A, B or C, not {plan!r:.40}")
    if type(price) not in (int, float) or not 0 <= price <= MAX_DOLLARS:
        raise BadDeal(f"{label} invalid: the price must be a number from 0 to {MAX_DOLLARS:,}, not {price!r:.40}")
    return PLAN_INDEX[plan], float(price)
