"""How an enterprise answers an offer. Unlike other rules, it sees today's gains and shifts, not the morning's."""

import math

from ceosim.domain.customers.curve import highest_price, required_quality, shifted_budget
from ceosim.domain.customers.demand import (
    demand_at,
    draw_usage_rate,
    expected_demand,
    share_served,
    weekday_factor_on,
)
from ceosim.domain.customers.economy import budget_multiplier
from ceosim.domain.customers.outlook import quality_now, quality_shift_now
from ceosim.domain.customers.perception import (
    felt_relationship,
    friction_when_deciding,
    goodwill_on,
    perceived_quality,
    service_trouble,
    standing_promotion,
    warmth,
)
from ceosim.domain.enterprise.threads import Move, MoveKind, is_optional
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.cash import cents
from ceosim.domain.state.customer import Account, Customer, Personal, Status, whole_seats
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.dice import normal
from ceosim.engine.kernels.compiled import inlined
from ceosim.engine.kernels.records import Rows
from ceosim.engine.maths import clip, whole_power


@inlined
def offered_quality(
    customer: Customer,
    account: Account,
    plan: int,
    friction: float,
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
) -> float:
    """The quality that an enterprise perceives in a plan that it is offered."""
    is_lead, offer = customer.status == Status.LEAD, settings.plans[plan]
    demand, seats = float(customer.usage_rate), float(whole_seats(customer.traits))
    if is_lead and not scenario.quirks.leads_ignore_quota:
        demand = expected_demand(customer.traits)
    relationship = felt_relationship(customer, scenario)
    trouble, goodwill = 0.0, warmth(relationship, scenario)
    if scenario.switches.offers_are_weighed_in_full:
        trouble = service_trouble(business, scenario)
        demand = demand_at(demand, weekday_factor_on(business.day, scenario))
        if not is_lead:
            goodwill, seats = goodwill_on(business.day, customer, relationship, scenario), float(customer.traits.seats)
    product = quality_now(business.groups[customer.group], business, scenario)
    served = share_served(demand, seats, offer, scenario)
    quality = perceived_quality(product, offer, trouble, goodwill, served, friction)
    if scenario.quirks.enterprises_ignore_budget:
        quality = clip(quality, -1.0, 1.0)
    elif scenario.switches.offers_are_weighed_in_full:
        quality = max(-1.0, quality)
    return quality * account.temperament.first_impression if is_lead else quality


@inlined
def budget_when_replying(customer: Customer, business: Business, scenario: Scenario) -> float:
    """An enterprise's budget when it answers an offer."""
    budget = shifted_budget(customer.traits.budget, business.groups[customer.group].budget_shift, scenario)
    return budget * budget_multiplier(customer.group, business, scenario)


@inlined
def is_affordable(price: float, budget: float, scenario: Scenario) -> bool:
    """Whether an enterprise can agree to a price at all."""
    return price <= budget or scenario.quirks.enterprises_ignore_budget


@inlined
def _counter_price(most: float, account: Account, scenario: Scenario) -> float:
    """What an account bids, given the most that it would pay. It holds back less with every message."""
    reluctance = whole_power(1 - scenario.enterprise.concession_per_turn, account.last_turn)
    bid = most * (1 - (1.0 - account.temperament.opening_share) * reluctance)
    return float(math.floor(bid)) if scenario.switches.counters_are_whole_dollars else cents(bid) / 100


@inlined
def reply(
    move: Move,
    customer: Customer,
    account: Account,
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
    key: int,
) -> int:
    """The kind of move with which an enterprise answers an offer. It fills in the move's plan and price."""
    if account.last_turn >= account.temperament.turn_limit:
        return MoveKind.WALKED_AWAY.value
    group, offer = business.groups[customer.group], account.offer
    shift = quality_shift_now(group, business)
    budget = budget_when_replying(customer, business, scenario)
    friction = friction_when_deciding(customer, settings, scenario, personal)

    best, best_affordable, best_surplus, best_quality = 0, False, 0.0, 0.0
    for option in range(offer.count):
        quality = offered_quality(customer, account, offer.plans[option], friction, business, settings, scenario)
        surplus = quality - required_quality(customer.traits, offer.prices[option], budget, shift)
        affordable = is_affordable(offer.prices[option], budget, scenario)
        if not affordable and scenario.switches.offers_are_weighed_in_full:
            surplus = -math.inf  # so that if none is within the budget, the first is countered
        if option == 0 or (surplus > best_surplus if affordable == best_affordable else affordable):
            best, best_affordable, best_surplus, best_quality = option, affordable, surplus, quality

    to_beat, price = 0.0, customer.listed_price
    can_keep_its_deal = is_optional(account.thread_type) and is_affordable(price, budget, scenario)
    if can_keep_its_deal and scenario.switches.accounts_refuse_worse_deals:
        quality = offered_quality(customer, account, customer.plan, friction, business, settings, scenario)
        to_beat = max(0.0, quality - required_quality(customer.traits, price, budget, shift))

    move.plan = offer.plans[best]
    if best_affordable and best_surplus > to_beat:
        move.price, move.end_day = offer.prices[best], business.day + scenario.enterprise.contract_days
        move.promotion = standing_promotion(customer, move.plan, settings, scenario, personal)
        if customer.status == Status.LEAD:
            move.usage_rate = draw_usage_rate(customer, normal(key, customer.origin, 2), scenario)
        return MoveKind.ACCEPTED.value
    move.price = _counter_price(highest_price(customer.traits, best_quality, budget, shift), account, scenario)
    return MoveKind.COUNTERED.value if move.price > 0 else MoveKind.WALKED_AWAY.value
