"""The terms that turn delivered quality into the quality that a customer perceives."""

import numpy as np

from ceosim.domain.names import MAX_DAYS, MONTH_DAYS, WEEK_DAYS
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.customer import Customer, Personal, aimed_at
from ceosim.domain.state.terms import Terms, exposure_at
from ceosim.engine.compiled import rule
from ceosim.engine.maths import log
from ceosim.engine.records import Rows

_LOYALTY_BY_TENURE = np.array([log(1 + days / MONTH_DAYS) for days in range(MAX_DAYS + 1)])


@rule
def quota_factor(quota: float, demand: float) -> float:
    return quota / demand if demand > quota else 1.0


@rule
def demand_on(day: int, customer: Customer, rules: Scenario) -> float:
    return customer.usage_rate * rules.calendar.weekday_factor[day % WEEK_DAYS]


@rule
def felt_relationship(customer: Customer, rules: Scenario) -> float:
    if customer.relationship == 0 and rules.quirks.ruined_relationships_heal:
        return rules.perception.neutral_relationship
    return customer.relationship


@rule
def warmth(relationship: float, rules: Scenario) -> float:
    return rules.perception.relationship_slope * (relationship - rules.perception.neutral_relationship)


@rule
def loyalty(day: int, customer: Customer, rules: Scenario) -> float:
    return float(rules.perception.tenure_scale * _LOYALTY_BY_TENURE[day - customer.start_day])


@rule
def ad_exposure(customer: Customer, terms: Terms, rules: Scenario, personal: Rows[Personal]) -> float:
    if not terms.shows_ads:
        return 0.0
    own_strength = aimed_at(personal, customer.customer_id).ad_strength
    group = terms.groups[customer.group]
    return exposure_at(group.ad_strength + own_strength, rules) if own_strength > 0 else group.ad_exposure


@rule
def friction(customer: Customer, exposure: float, rules: Scenario) -> float:
    return rules.perception.issue_day_penalty * customer.issue_age_days + customer.traits.ad_annoyance * exposure


@rule
def friction_when_deciding(customer: Customer, terms: Terms, rules: Scenario, personal: Rows[Personal]) -> float:
    """At renewal and in negotiation."""
    if rules.quirks.personal_ads_go_unnoticed:
        return friction(customer, terms.groups[customer.group].ad_exposure, rules)
    return friction(customer, ad_exposure(customer, terms, rules, personal), rules)


@rule
def standing_promotion(customer: Customer, plan: int, terms: Terms, personal: Rows[Personal]) -> float:
    group = terms.groups[customer.group]
    own = aimed_at(personal, customer.customer_id).promotion
    return terms.promotion + group.promotion + own + group.plan_promotion[plan]
