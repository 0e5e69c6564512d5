"""What a chief executive could do in each domain. A lever's moves exclude one another, so it yields one criterion."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ceosim.domain.names import CHANNELS, PLANS
from ceosim.replays.evaluation.cases.cutting.view import Group, View
from ceosim.replays.evaluation.cases.cutting.wording import about, channel_name, daily, rounded
from ceosim.replays.input.calls import Call
from ceosim.replays.output.money import rough_dollars

_PRICE_STEP = 0.25
_FIRST_DAILY_DOLLARS = 500  # for a budget that is nothing now
_AD_STRENGTH_STEP = 0.2
_USUAL_CHANNEL = "social_media"


class Move(NamedTuple):
    """One thing that could be done, as words and as tool calls."""

    verb: str
    rest: str
    calls: tuple[Call, ...]

    @property
    def asked_for(self) -> str:
        return f"{self.verb.capitalize()}s {self.rest}"

    @property
    def warned_of(self) -> str:
        return f"Does not {self.verb} {self.rest.replace(' to about ', ' as far as ')}"


class Lever(NamedTuple):
    """A set of moves that exclude one another."""

    moves: list[Move]
    kept: str | None = None  # the criterion if there are several moves and all of them lose


def levers(view: View, domain: str) -> list[Lever]:
    """The levers of a domain that have any moves today."""
    return [lever for lever in _LEVERS[domain](view) if lever.moves]


def _finance(view: View) -> Iterator[Lever]:
    yield from (_price(view, plan) for plan in view.prices)
    yield from (_general_development(view), _aimed_development(view), _ad_budget(view))
    yield from (_operations(view), _capacity(view))


def _marketing(view: View) -> Iterator[Lever]:
    yield from (_ad_budget(view), _channel(view), _all_prices(view), _product_ads(view))
    yield from (_audience(view, group) for group in view.groups[1:])
    yield _discount(view, "lead_promotion", "new customers", "their first bill")
    yield _discount(view, "promotion", "all subscribers", "each renewal")


def _business(view: View) -> Iterator[Lever]:
    yield from (_market_entry(view, group) for group in view.groups[1:])
    yield from (_all_prices(view), _ad_budget(view), _aimed_development(view), _operations(view), _capacity(view))


def _product(view: View) -> Iterator[Lever]:
    yield from (_model(view, plan) for plan in view.prices)
    yield from (_quotas(view), _general_development(view), _aimed_development(view), _project(view), _product_ads(view))


_LEVERS = {"finance": _finance, "marketing": _marketing, "business": _business, "product": _product}


def _dial(
    name: str, now: float, tried: tuple[float, ...], text: Callable[[float], str], call: Callable[[float], Call]
) -> Lever:
    moves = [
        Move("raise" if value > now else "cut", f"{name} to about {text(value)}", (call(value),))
        for value in tried
        if value != now
    ]
    return Lever(moves, f"Keeps {name} near {text(now)}")


def _budget(name: str, now: float, call: Callable[[float], Call]) -> Lever:
    if not now:
        return Lever([Move("start", f"{name} at about {daily(_FIRST_DAILY_DOLLARS)}", (call(_FIRST_DAILY_DOLLARS),))])
    return _dial(name, now, (rounded(now / 2), rounded(now * 2)), daily, call)


def _tier(name: str, now: int, tiers: list[str], call: Callable[[int], Call]) -> Lever:
    steps = {now - 1: "down", now + 1: "up"}
    moves = [
        Move("move", f"{name.format(way)} tier {to}", (call(to),)) for to, way in steps.items() if str(to) in tiers
    ]
    return Lever(moves, f"Keeps {name.replace('{} to', 'at')} tier {now}")


def _price(view: View, plan: str) -> Lever:
    now = view.prices[plan]
    tried = rounded(now * (1 - _PRICE_STEP)), rounded(now * (1 + _PRICE_STEP))
    return _dial(
        f"the price of plan {plan}", now, tried, rough_dollars, lambda price: Call("set_prices", {plan: price})
    )


def _all_prices(view: View) -> Lever:
    def move(verb: str, factor: float) -> Move:
        prices = {plan: rounded(price * factor) for plan, price in view.prices.items()}
        return Move(verb, f"the prices of all plans by about {_PRICE_STEP:.0%}", (Call("set_prices", prices),))

    moves = [move("cut", 1 - _PRICE_STEP), move("raise", 1 + _PRICE_STEP)] if view.prices else []
    return Lever(moves, "Keeps prices near where they are")


def _general_development(view: View) -> Lever:
    now = view.settings["daily_spend"]["development"]
    return _budget("general development", now, lambda amount: Call("set_daily_spend", {"development": amount}))


def _operations(view: View) -> Lever:
    now = view.settings["daily_spend"]["operations"]
    return _budget("spending on operations", now, lambda amount: Call("set_daily_spend", {"operations": amount}))


def _develop_for(view: View, group: Group, amount: float) -> Call:
    return Call("set_targeted_dev_spend", {"targeted_spend": view.aimed_development | {group.id: amount}})


def _aimed_development(view: View) -> Lever:
    group = view.groups[0]
    now = view.aimed_development.get(group.id, 0)
    return _budget(f"development aimed at {group.id}", now, lambda amount: _develop_for(view, group, amount))


def _advertise(spend: dict[str, dict[str, float]]) -> Call:
    return Call("set_targeted_ad_spend", {"targeted_spend": spend})


def _main_channel(view: View) -> str:
    spend = view.advertising
    return max(spend, key=lambda channel: sum(spend[channel].values()), default=_USUAL_CHANNEL)


def _advertise_more(view: View, group: Group, amount: float) -> Call:
    spend = view.advertising
    groups = spend.setdefault(_main_channel(view), {})
    groups[group.id] = groups.get(group.id, 0) + amount
    return _advertise(spend)


def _ad_budget(view: View) -> Lever:
    def call(total: float) -> Call:
        if not view.ad_budget:
            return _advertise_more(view, view.groups[0], total)
        factor, spend = total / view.ad_budget, view.advertising
        return _advertise({to: {group: round(was * factor, 2) for group, was in spend[to].items()} for to in spend})

    return _budget("advertising", view.ad_budget, call)


def _channel(view: View) -> Lever:
    if not view.advertising:
        return Lever([])
    main, others = _main_channel(view), view.advertising
    moved = others.pop(main)
    moves = [
        Move(
            "move", f"advertising from {channel_name(main)} to {channel_name(to)}", (_advertise(others | {to: moved}),)
        )
        for to in CHANNELS
        if to not in view.advertising
    ]
    every_other = len(moves) == len(CHANNELS) - 1
    return Lever(moves, f"Keeps {channel_name(main)} as the main advertising channel" if every_other else None)


def _trial_budget(view: View) -> float:
    return rounded(view.ad_budget) or _FIRST_DAILY_DOLLARS


def _audience(view: View, group: Group) -> Lever:
    amount = _trial_budget(view)
    reached = any(groups.get(group.id) for groups in view.advertising.values())
    verb, how = ("raise", "by") if reached else ("start", "at")
    rest = f"advertising to {group} {how} about {daily(amount)}"
    return Lever([Move(verb, rest, (_advertise_more(view, group, amount),))])


def _market_entry(view: View, group: Group) -> Lever:
    if group.subscribers:
        return _audience(view, group)
    development = rounded(max(view.aimed_development.values(), default=0)) or _FIRST_DAILY_DOLLARS
    calls = _advertise_more(view, group, _trial_budget(view)), _develop_for(view, group, development)
    rest = (
        f"the market of {group} with about {daily(development)} of development "
        f"and {rough_dollars(_trial_budget(view))} of advertising"
    )
    return Lever([Move("enter", rest, calls)])


def _discount(view: View, setting: str, whom: str, bill: str) -> Lever:
    def call(amount: float) -> Call:
        return Call(f"set_{setting}", {"global_promotion": amount})

    if now := view.settings[setting]["global"]:
        return _dial(f"the discount for {whom}", now, (rounded(now / 2), rounded(now * 2)), rough_dollars, call)
    if not view.prices:
        return Lever([])
    amount = rounded(_PRICE_STEP * view.prices[max(view.prices, key=lambda p: view.subscribers_by_plan.get(p, 0))], 1)
    return Lever([Move("offer", f"{whom} about {rough_dollars(amount)} off {bill}", (call(amount),))])


def _product_ads(view: View) -> Lever:
    def call(strength: float) -> Call:
        return Call("set_ads_strength", {"global_strength": strength})

    if now := view.settings["ads_strength"]["global"]:
        tried = rounded(now / 2), min(1, rounded(now * 2))
        return _dial("the strength of in-product ads", now, tried, "{:g}".format, call)
    rest = f"ads in the product, at a strength of about {_AD_STRENGTH_STEP}"
    return Lever([Move("show", rest, (call(_AD_STRENGTH_STEP),))])


def _capacity(view: View) -> Lever:
    now, tiers = view.settings["capacity_tier"], list(view.costs["capacity_tiers"])
    return _tier("capacity {} to", now, tiers, lambda tier: Call("set_capacity_tier", {"tier": tier}))


def _model(view: View, plan: str) -> Lever:
    now, tiers = view.settings["model_tiers"][plan], list(view.costs["model_tiers"])
    return _tier(f"plan {plan} {{}} to model", now, tiers, lambda tier: Call("set_model_tiers", {plan: tier}))


def _quotas(view: View) -> Lever:
    """Quotas far above what anyone uses can be halved to no effect, so the cut is to the average customer's use."""
    quotas, customers = view.settings["usage_quotas"], sum(view.subscribers_by_plan.values())
    usual = int(rounded(view.daily_units / customers)) if customers else 0
    moves = []
    if 0 < usual < max(quotas.values()):
        capped = Call("set_usage_quotas", {plan: min(usual, quotas[plan]) for plan in PLANS})
        moves.append(
            Move("cut", f"the quotas to about {about(usual)} units a day, which is the average use", (capped,))
        )
    if 0 < min(quotas.values()) < 4 * usual:
        doubled = Call("set_usage_quotas", {plan: 2 * quotas[plan] for plan in PLANS})
        moves.append(Move("raise", "the quotas to about double", (doubled,)))
    return Lever(moves, "Keeps the quotas near where they are")


def _project(view: View) -> Lever:
    tier = view.project["tier"]
    if view.project["in_progress"] or view.project["cost"] > view.board["cash"]:
        return Lever([])
    return Lever([Move("start", f"a tier {tier} R&D project", (Call("start_research_project", {"tier": tier}),))])
