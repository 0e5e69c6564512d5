"""The quality that a customer perceives, and each term of it."""

import numpy as np

from ceosim.domain.customers.demand import demand_on
from ceosim.domain.names import MAX_DAYS, MONTH_DAYS
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer, Personal, aimed_at
from ceosim.domain.state.settings_record import PlanSettings, SettingsRecord, exposure_at
from ceosim.engine.kernels.compiled import inlined
from ceosim.engine.kernels.records import Rows
from ceosim.engine.maths import log

_LOYALTY_BY_TENURE = np.array([log(1 + days / MONTH_DAYS) for days in range(MAX_DAYS + 1)])


@inlined
def perceived_quality(
    product: float, plan: PlanSettings, trouble: float, goodwill: float, demand: float, friction: float
) -> float:
    """The quality that a customer perceives on a plan. A rule that leaves a term out passes 0 for it."""
    within_quota = plan.quota / demand if demand > plan.quota else 1.0
    return (product * plan.quality_factor - trouble + goodwill) * within_quota - friction


@inlined
def quality_on_arrival(product: float, plan: PlanSettings, demand: float) -> float:
    """The quality that a new lead perceives. It has no goodwill yet, and notices neither trouble nor ads."""
    return perceived_quality(product, plan, 0.0, 0.0, demand, 0.0)


@inlined
def service_trouble(business: Business, scenario: Scenario) -> float:
    """The quality that today's overload and outage take away."""
    figures = scenario.perception
    return figures.overload_penalty * business.overload + figures.outage_penalty * business.outage


@inlined
def quality_when_deciding(
    customer: Customer, plan: PlanSettings, relationship: float, friction: float, business: Business, scenario: Scenario
) -> float:
    """The quality that a subscriber perceives when it weighs staying on a plan. The day's trouble does not count."""
    product = business.groups[customer.group].morning.quality
    goodwill = goodwill_on(business.day, customer, relationship, scenario)
    return perceived_quality(product, plan, 0.0, goodwill, demand_on(business.day, customer, scenario), friction)


@inlined
def felt_relationship(customer: Customer, scenario: Scenario) -> float:
    """The relationship that a customer goes by. Under one switch, a ruined one counts as neutral."""
    if customer.relationship == 0 and scenario.quirks.ruined_relationships_heal:
        return scenario.perception.neutral_relationship
    return customer.relationship


@inlined
def warmth(relationship: float, scenario: Scenario) -> float:
    """The quality that a relationship adds, or takes away if it is below neutral."""
    return scenario.perception.relationship_slope * (relationship - scenario.perception.neutral_relationship)


@inlined
def goodwill_on(day: int, customer: Customer, relationship: float, scenario: Scenario) -> float:
    """The quality that a subscriber adds for the warmth of the relationship, and for the time that it has stayed."""
    loyalty = float(scenario.perception.tenure_scale * _LOYALTY_BY_TENURE[day - customer.start_day])
    return warmth(relationship, scenario) + loyalty


@inlined
def ad_exposure(customer: Customer, settings: SettingsRecord, scenario: Scenario, personal: Rows[Personal]) -> float:
    """How much of the in-app ads a subscriber sees, those aimed at it alone included."""
    if not settings.shows_ads:
        return 0.0
    own_strength = aimed_at(personal, customer.customer_id).ad_strength
    group = settings.groups[customer.group]
    return exposure_at(group.ad_strength + own_strength, scenario) if own_strength > 0 else group.ad_exposure


@inlined
def friction(customer: Customer, exposure: float, scenario: Scenario) -> float:
    """The quality that an open issue and in-app ads take away."""
    return scenario.perception.issue_day_penalty * customer.issue_age_days + customer.traits.ad_annoyance * exposure


@inlined
def friction_when_deciding(
    customer: Customer, settings: SettingsRecord, scenario: Scenario, personal: Rows[Personal]
) -> float:
    """The friction that counts at renewal and in negotiation."""
    if scenario.quirks.personal_ads_go_unnoticed:
        return friction(customer, settings.groups[customer.group].ad_exposure, scenario)
    return friction(customer, ad_exposure(customer, settings, scenario, personal), scenario)


@inlined
def standing_promotion(customer: Customer, plan: int, settings: SettingsRecord, personal: Rows[Personal]) -> float:
    """The dollars per seat that promotions take off a subscriber's price on a plan."""
    group = settings.groups[customer.group]
    own = aimed_at(personal, customer.customer_id).promotion
    return settings.promotion + group.promotion + own + group.plan_promotion[plan]
