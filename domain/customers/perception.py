"""The quality that a customer perceives, and each term of it."""

import numpy as np

from ceosim.domain.customers.demand import demand_on, share_served
from ceosim.domain.names import IS_ENTERPRISE, MAX_DAYS, MONTH_DAYS
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer, Personal, aimed_at, whole_seats
from ceosim.domain.state.settings_record import PlanSettings, SettingsRecord, exposure_at
from ceosim.engine.kernels.compiled import inlined
from ceosim.engine.kernels.records import Rows
from ceosim.engine.maths import log

_LOYALTY_BY_TENURE = np.array([log(1 + days / MONTH_DAYS) for days in range(MAX_DAYS + 1)])


@inlined
def perceived_quality(
    product: float, plan: PlanSettings, trouble: float, goodwill: float, served: float, friction: float
) -> float:
    """The quality that a customer perceives on a plan that serves a share of its demand.

    A rule that leaves a term out passes 0 for it.
    """
    return (product * plan.quality_factor - trouble + goodwill) * served - friction


@inlined
def service_trouble(business: Business, scenario: Scenario) -> float:
    """The quality that today's overload and outage take away."""
    figures = scenario.perception
    return figures.overload_penalty * business.overload + figures.outage_penalty * business.outage


@inlined
def quality_when_deciding(
    customer: Customer, plan: PlanSettings, relationship: float, friction: float, business: Business, scenario: Scenario
) -> float:
    """The quality that a subscriber perceives when it weighs staying on a plan."""
    product = business.groups[customer.group].morning.quality
    goodwill = goodwill_on(business.day, customer, relationship, scenario)
    trouble = service_trouble(business, scenario) if scenario.switches.renewal_feels_service else 0.0
    served = share_served(demand_on(business.day, customer, scenario), whole_seats(customer.traits), plan, scenario)
    return perceived_quality(product, plan, trouble, goodwill, served, friction)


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
    if own_strength > 0:
        return exposure_at(group.ad_strength + own_strength, scenario.perception.ad_curve)
    return group.ad_exposure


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
def promotion_in_group(group: int, plan: int, own: float, settings: SettingsRecord) -> float:
    """The dollars per seat that standing promotions take off a plan in a group, with one customer's own added."""
    return settings.promotion + settings.groups[group].promotion + own + settings.groups[group].plan_promotion[plan]


@inlined
def standing_promotion(
    customer: Customer, plan: int, settings: SettingsRecord, scenario: Scenario, personal: Rows[Personal]
) -> float:
    """The dollars per seat that promotions take off a subscriber's price on a plan."""
    if scenario.switches.enterprises_get_no_promotion and IS_ENTERPRISE[customer.group]:
        return 0.0
    return promotion_in_group(customer.group, plan, aimed_at(personal, customer.customer_id).promotion, settings)
