"""How an enterprise answers an offer. Unlike other rules, it sees today's gains and shifts, not the morning's."""

from ceosim.domain.customers.curve import highest_price, required_quality, shifted_budget
from ceosim.domain.customers.demand import draw_usage_rate, expected_demand
from ceosim.domain.customers.perception import (
    felt_relationship,
    friction_when_deciding,
    perceived_quality,
    standing_promotion,
    warmth,
)
from ceosim.domain.enterprise.threads import Move, MoveKind
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.cash import cents
from ceosim.domain.state.customer import Account, Customer, Personal, Status
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.dice import normal
from ceosim.engine.kernels.compiled import inlined
from ceosim.engine.kernels.records import Rows
from ceosim.engine.maths import clip, whole_power


@inlined
def _offered_quality(
    customer: Customer,
    account: Account,
    plan: int,
    friction: float,
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
) -> float:
    is_lead, offer = customer.status == Status.LEAD, settings.plans[plan]
    demand = customer.usage_rate
    if is_lead and not scenario.quirks.leads_ignore_quota:
        demand = expected_demand(customer.traits)
    product = scenario.start.quality + business.quality_bonus + business.groups[customer.group].quality_bonus
    goodwill = warmth(felt_relationship(customer, scenario), scenario)
    quality = perceived_quality(product, offer, 0.0, goodwill, demand, friction)
    if scenario.quirks.enterprises_ignore_budget:
        quality = clip(quality, -1.0, 1.0)
    return quality * account.temperament.first_impression if is_lead else quality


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
    shift = business.quality_shift + group.quality_shift
    budget = shifted_budget(customer.traits.budget, group.budget_shift, scenario)
    friction = friction_when_deciding(customer, settings, scenario, personal)

    best, best_affordable, best_surplus, best_quality = 0, False, 0.0, 0.0
    for option in range(offer.count):
        quality = _offered_quality(customer, account, offer.plans[option], friction, business, settings, scenario)
        surplus = quality - required_quality(customer.traits, offer.prices[option], budget, shift)
        affordable = offer.prices[option] <= budget or scenario.quirks.enterprises_ignore_budget
        if option == 0 or (surplus > best_surplus if affordable == best_affordable else affordable):
            best, best_affordable, best_surplus, best_quality = option, affordable, surplus, quality

    move.plan = offer.plans[best]
    if best_affordable and best_surplus > 0:
        move.price, move.end_day = offer.prices[best], business.day + scenario.enterprise.contract_days
        move.promotion = standing_promotion(customer, move.plan, settings, personal)
        if customer.status == Status.LEAD:
            move.usage_rate = draw_usage_rate(customer, normal(key, customer.origin, 2), scenario)
        return MoveKind.ACCEPTED.value
    reluctance = whole_power(1 - scenario.enterprise.concession_per_turn, account.last_turn)
    share = 1 - (1.0 - account.temperament.opening_share) * reluctance
    move.price = cents(highest_price(customer.traits, best_quality, budget, shift) * share) / 100
    return MoveKind.COUNTERED.value if move.price > 0 else MoveKind.WALKED_AWAY.value
