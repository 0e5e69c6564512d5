"""How an enterprise answers an offer. Unlike other rules, it sees today's gains and shifts, not the morning's."""

from ceosim.domain.customers.curve import highest_price, required_quality, shifted_budget
from ceosim.domain.customers.perception import (
    felt_relationship,
    friction_when_deciding,
    quota_factor,
    standing_promotion,
    warmth,
)
from ceosim.domain.enterprise.threads import Move, MoveKind
from ceosim.domain.money.billing import draw_usage_rate
from ceosim.domain.money.cash import cents
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.customer import Account, Customer, Personal, Status, whole_seats
from ceosim.domain.state.market import Market
from ceosim.domain.state.terms import Terms
from ceosim.engine.compiled import rule
from ceosim.engine.dice import normal
from ceosim.engine.maths import clip, whole_power
from ceosim.engine.records import Rows


@rule
def _offered_quality(
    customer: Customer, account: Account, plan: int, friction: float, market: Market, terms: Terms, rules: Scenario
) -> float:
    is_lead, offer = customer.status == Status.LEAD, terms.plans[plan]
    demand = customer.usage_rate
    if is_lead and not rules.quirks.leads_ignore_quota:
        demand = float(whole_seats(customer.traits)) * customer.traits.appetite
    product = rules.start.quality + market.quality_bonus + market.groups[customer.group].quality_bonus
    quality = product * offer.quality_factor + warmth(felt_relationship(customer, rules), rules)
    quality = quality * quota_factor(offer.quota, demand) - friction
    if rules.quirks.enterprises_ignore_budget:
        quality = clip(quality, -1.0, 1.0)
    return quality * account.temperament.first_impression if is_lead else quality


@rule
def reply(
    move: Move,
    customer: Customer,
    account: Account,
    market: Market,
    terms: Terms,
    rules: Scenario,
    personal: Rows[Personal],
    key: int,
) -> int:
    """Returns the kind of move, having filled in its plan and price."""
    if account.last_turn >= account.temperament.turn_limit:
        return MoveKind.WALKED_AWAY.value
    group, offer = market.groups[customer.group], account.offer
    shift = market.quality_shift + group.quality_shift
    budget = shifted_budget(customer.traits.budget, group.budget_shift, rules)
    friction = friction_when_deciding(customer, terms, rules, personal)

    best, best_affordable, best_surplus, best_quality = 0, False, 0.0, 0.0
    for option in range(offer.count):
        quality = _offered_quality(customer, account, offer.plans[option], friction, market, terms, rules)
        surplus = quality - required_quality(customer.traits, offer.prices[option], budget, shift)
        affordable = offer.prices[option] <= budget or rules.quirks.enterprises_ignore_budget
        if option == 0 or (surplus > best_surplus if affordable == best_affordable else affordable):
            best, best_affordable, best_surplus, best_quality = option, affordable, surplus, quality

    move.plan = offer.plans[best]
    if best_affordable and best_surplus > 0:
        move.price, move.end_day = offer.prices[best], market.day + rules.enterprise.contract_days
        move.promotion = standing_promotion(customer, move.plan, terms, personal)
        if customer.status == Status.LEAD:
            move.usage_rate = draw_usage_rate(customer, normal(key, customer.origin, 2), rules)
        return MoveKind.ACCEPTED.value
    reluctance = whole_power(1 - rules.enterprise.concession_per_turn, account.last_turn)
    share = 1 - (1.0 - account.temperament.opening_share) * reluctance
    move.price = cents(highest_price(customer.traits, best_quality, budget, shift) * share) / 100
    return MoveKind.COUNTERED.value if move.price > 0 else MoveKind.WALKED_AWAY.value
