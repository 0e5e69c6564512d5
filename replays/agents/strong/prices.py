"""Charging individuals the prices that the view calls for."""

from ceosim.replays.agents.strong.view import View

_ON_REQUEST = 100  # the enterprise plan's list price, in prices of plan A: it is sold by negotiation only
_LIST_MARKUP = 10  # over the common price, where promotions set the real ones: more than any group will be asked


def set_prices(view: View) -> None:
    """One list price for all or, where leads see promotions, a price for each group."""
    if view.prices_by_group:
        _set_promotions(view)
    elif _is_far(view.common_price, view.board["config"]["prices"]["A"]):
        _set_list_prices(view, view.common_price)


def _is_far(wanted: float, charged: float) -> bool:
    """Prices do not follow every estimate, since a cut can be for good and a rise can lose subscribers."""
    return not 0.95 * charged <= wanted <= 1.05 * charged


def _set_list_prices(view: View, price: float) -> None:
    view.player.pricing.set_prices(A=price, B=round(price * view.parameters.premium_markup), C=price * _ON_REQUEST)


def _set_promotions(view: View) -> None:
    """The list price is set once, so that all members of a group pay alike, whenever they signed."""
    listed, premium = view.board["config"]["prices"]["A"], view.parameters.premium_markup
    if is_first := not any(group.discount for group in view.individuals):
        listed = listed if view.board["individual_subscribers"] else _LIST_MARKUP * view.common_price
        _set_list_prices(view, listed)
    moved = [group for group in view.individuals if is_first or _is_far(view.price(group), listed - group.discount)]
    for group in moved:
        group.discount = max(0, listed - view.price(group))
    if moved:
        view.player.pricing.set_promotion(
            by_group_plan={
                group.name: {"A": group.discount, "B": round(group.discount * premium)} for group in view.individuals
            }
        )
