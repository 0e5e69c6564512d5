"""From the levers' positions to tool calls. Only a call that changes something is made."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ceosim.api.gym.v1.levers import THRESHOLD, direction, lever_by_group
from ceosim.api.gym.v1.spending import spending
from ceosim.api.gym.v1.turn import Call, Turn, funded
from ceosim.domain.names import GROUP_COUNT, MAX_DOLLARS, MONTH_DAYS, PLANS
from ceosim.replays.agents.plan import smallest_tier


class _Dial(NamedTuple):
    """A setting that moves by ratio, from 1 to `most`. One that is unset moves from the middle of that scale."""

    factor: float  # with the lever at its end, in a step of one day
    most: float
    digits: int

    def moved(self, values: tuple[float, ...], pull: float) -> tuple[float, ...]:
        """Each plan's value. One that is past a bound already is not moved against the lever to meet it."""
        if not pull:
            return values
        ratio, moved = math.pow(self.factor, pull), {}
        for old in set(values):
            start = old or math.sqrt(self.most)
            moved[old] = min(max(round(start * ratio, self.digits), min(start, 1)), max(start, self.most))
        return tuple(map(moved.__getitem__, values))


_PRICE = _Dial(factor=1.1, most=10_000, digits=2)
_QUOTA = _Dial(factor=1.2, most=1_000_000, digits=0)
_PROMOTION_UNIT, _MOST_PROMOTION = 0.05, 0.9  # of the lowest list price
_MOST_FOR_A_PROJECT, _MOST_FOR_A_SEARCH = 0.2, 0.03  # of spare cash
_MOST_FOR_COMPUTE = 0.1  # of spare cash, a month, beyond recurring revenue
_HEADROOM = 2  # capacity over usage, with the lever just off 0
_DEAL_FACTOR = 2
_PROMOTION_LEVERS = lever_by_group("promotion")


def tool_calls(turn: Turn) -> list[Call]:
    """The calls that an action comes to. Research is paid for first, and spending is scaled to what it leaves."""
    return [*_plans(turn), *_capacity(turn), *_promotions(turn), *_research(turn), *spending(turn), *_deals(turn)]


def _plans(turn: Turn) -> Iterator[Call]:
    config, move, top_tier = turn.settings.config, direction(turn.levers["model_tier"]), len(turn.scenario.model_tiers)
    prices = _PRICE.moved(config.prices, turn.levers["price"] * turn.pace)
    quotas = _QUOTA.moved(config.quotas, turn.levers["quota"] * turn.pace)
    tiers = tuple([min(max(tier + move, 1), top_tier) for tier in config.model_tiers]) if move else config.model_tiers
    if tiers > config.model_tiers and not _can_pay_for(turn, tiers, config.quotas):
        tiers = config.model_tiers
    if quotas > config.quotas and not _can_pay_for(turn, tiers, quotas):
        quotas = config.quotas
    for tool, new, old in (
        ("set_prices", prices, config.prices),
        ("set_usage_quotas", quotas, config.quotas),
        ("set_model_tiers", tiers, config.model_tiers),
    ):
        if new != old:
            yield tool, {plan: value for plan, value, was in zip(PLANS, new, old, strict=True) if value != was}


def _can_pay_for(turn: Turn, tiers: Sequence[int], quotas: Sequence[float]) -> bool:
    """Whether a month's compute would be covered, even if usage grew in step with the quotas."""
    models, cost = turn.scenario.model_tiers, 0.0
    for units, tier, new, old in zip(turn.usage_by_plan, tiers, quotas, turn.settings.config.quotas, strict=True):
        cost += MONTH_DAYS * units * new / max(1, old) * models[tier - 1].unit_cost
    shortfall = cost - _MOST_FOR_COMPUTE * turn.spare_cash
    return shortfall <= 0 or shortfall <= turn.totals.mrr_cents / 100


def _capacity(turn: Turn) -> Iterator[Call]:
    if not (position := turn.levers["capacity"]):
        return
    wanted = sum(turn.usage_by_plan) * math.pow(_HEADROOM, 1 + position)
    new = smallest_tier([tier.units for tier in turn.scenario.capacity_tiers], wanted, utilisation=1)
    if new != turn.settings.config.capacity_tier:
        yield "set_capacity_tier", {"tier": new}


def _promotions(turn: Turn) -> Iterator[Call]:
    price, old = min(turn.settings.config.prices), funded(turn.settings["promotion"].by_group)
    new = dict(old)
    for group in turn.known_groups:
        if group not in _PROMOTION_LEVERS:
            continue
        position, amount = turn.levers[_PROMOTION_LEVERS[group]], old.get(group, 0)
        if position > 0:
            raised = min(amount + position * turn.pace * _PROMOTION_UNIT * price, _MOST_PROMOTION * price)
            new[group] = max(amount, round(raised, 2))
        elif position < 0:
            new[group] = math.floor(100 * amount * (1 + position)) / 100
    if (new := funded(new)) != old:
        yield "set_promotion", {"by_group": new}


def _research(turn: Turn) -> Iterator[Call]:
    research, search_cost = turn.scenario.research, turn.scenario.discovery.cost
    if (position := turn.levers["research_project"]) > THRESHOLD:
        budget = (position - THRESHOLD) / (1 - THRESHOLD) * _MOST_FOR_A_PROJECT * turn.spare_cash
        running = {project.tier for project in turn.sight.pending_projects()}
        tiers = enumerate(research.tiers[: research.top_tier], start=1)
        if choices := [(tier.cost, number) for number, tier in tiers if tier.cost <= budget and number not in running]:
            cost, number = max(choices)
            turn.spare_cash -= cost
            yield "start_research_project", {"tier": number}
    can_search = len(turn.known_groups) < GROUP_COUNT and search_cost <= _MOST_FOR_A_SEARCH * turn.spare_cash
    if turn.levers["research_market"] > THRESHOLD and can_search:
        turn.spare_cash -= search_cost
        yield "research_market", {}


def _deals(turn: Turn) -> Iterator[Call]:
    if not (answer := direction(turn.levers["deals"])) or not (threads := turn.sight.threads()):
        return
    if answer < 0:
        yield "reject_enterprise_deal", {"deals": [thread.customer_id for thread in threads]}
        return
    factor, listed = math.pow(_DEAL_FACTOR, turn.levers["deal_price"]), turn.settings.config.prices[-1]
    offers = []
    for thread in threads:
        price = min(factor * (thread.counter_offer or thread.price_paid or listed), MAX_DOLLARS)
        offers.append([thread.customer_id, [[PLANS[-1], round(price, 2)]]])
    yield "send_enterprise_deal", {"deals": offers}
