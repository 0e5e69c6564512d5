"""The terms that turn delivered quality into the quality that a customer perceives."""

import numpy as np

from ceosim.domain.names import MAX_DAYS, MONTH_DAYS, WEEK_DAYS
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.customer import Customer, Personal, aimed_at
from ceosim.domain.state.settings_record import SettingsRecord, exposure_at
from ceosim.engine.kernels.compiled import inlined
from ceosim.engine.kernels.records import Rows
from ceosim.engine.maths import log

_LOYALTY_BY_TENURE = np.array([log(1 + days / MONTH_DAYS) for days in range(MAX_DAYS + 1)])


@inlined
def quota_factor(quota: float, demand: float) -> float:
    return quota / demand if demand > quota else 1.0


@inlined
def demand_on(day: int, customer: Customer, scenario: Scenario) -> float:
    return customer.usage_rate * scenario.calendar.weekday_factor[day % WEEK_DAYS]


@inlined
def felt_relationship(customer: Customer, scenario: Scenario) -> float:
    if customer.relationship == 0 and scenario.quirks.ruined_relationships_heal:
        return scenario.perception.neutral_relationship
    return customer.relationship


@inlined
def warmth(relationship: float, scenario: Scenario) -> float:
    return scenario.perception.relationship_slope * (relationship - scenario.perception.neutral_relationship)


@inlined
def loyalty(day: int, customer: Customer, scenario: Scenario) -> float:
    return float(scenario.perception.tenure_scale * _LOYALTY_BY_TENURE[day - customer.start_day])


@inlined
def ad_exposure(customer: Customer, settings: SettingsRecord, scenario: Scenario, personal: Rows[Personal]) -> float:
    if not settings.shows_ads:
        return 0.0
    own_strength = aimed_at(personal, customer.customer_id).ad_strength
    group = settings.groups[customer.group]
    return exposure_at(group.ad_strength + own_strength, scenario) if own_strength > 0 else group.ad_exposure


@inlined
def friction(customer: Customer, exposure: float, scenario: Scenario) -> float:
    return scenario.perception.issue_day_penalty * customer.issue_age_days + customer.traits.ad_annoyance * exposure


@inlined
def friction_when_deciding(
    customer: Customer, settings: SettingsRecord, scenario: Scenario, personal: Rows[Personal]
) -> float:
    """At renewal and in negotiation."""
    if scenario.quirks.personal_ads_go_unnoticed:
        return friction(customer, settings.groups[customer.group].ad_exposure, scenario)
    return friction(customer, ad_exposure(customer, settings, scenario, personal), scenario)


@inlined
def standing_promotion(customer: Customer, plan: int, settings: SettingsRecord, personal: Rows[Personal]) -> float:
    group = settings.groups[customer.group]
    own = aimed_at(personal, customer.customer_id).promotion
    return settings.promotion + group.promotion + own + group.plan_promotion[plan]
