"""The settings, worked out into the records that kernels read. Money is in dollars."""

import math
from collections import defaultdict
from collections.abc import Callable
from operator import attrgetter
from typing import Annotated

from msgspec.structs import astuple

from ceosim.domain.names import (
    CHANNEL_COUNT,
    CHANNEL_INDEX,
    GROUP_COUNT,
    GROUP_INDEX,
    PLAN_COUNT,
    PLAN_INDEX,
)
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.customer import Personal
from ceosim.domain.state.settings import Scoped, Settings, Target
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Record, Rows
from ceosim.engine.maths import LN_10, exp, log

_NOBODY = Personal.rows(1)
_BY_CUSTOMER = attrgetter("by_customer")


class PlanSettings(Record):
    """What the settings come to for one plan."""

    price: float
    quality_factor: float
    unit_cost: float
    quota: float
    operations: float


class GroupSettings(Record):
    """What the settings come to for one group."""

    ad_strength: float  # overall and group together
    ad_exposure: float
    development: float
    development_gain: float
    operations: float
    plan_operations: Annotated[list[float], PLAN_COUNT]
    promotion: float
    plan_promotion: Annotated[list[float], PLAN_COUNT]
    lead_promotion: float
    channel_promotion: Annotated[list[float], CHANNEL_COUNT]
    advertising: Annotated[list[float], CHANNEL_COUNT]


class SettingsRecord(Record):
    """The settings as kernels read them, with what follows from them worked out once."""

    capacity_cost: float
    operations: float
    outage_risk: float  # without overload
    development: float
    development_gain: float
    promotion: float
    lead_promotion: float
    channel_promotion: Annotated[list[float], CHANNEL_COUNT]
    shows_ads: bool
    advertising_total: float
    targeted_operations_total: float
    targeted_development_total: float
    plans: Annotated[list[PlanSettings], PLAN_COUNT]
    groups: Annotated[list[GroupSettings], GROUP_COUNT]


class _ConfigRecord(Record):
    """A `Config`, field for field."""

    prices: Annotated[list[float], PLAN_COUNT]
    model_tiers: Annotated[list[int], PLAN_COUNT]
    quotas: Annotated[list[float], PLAN_COUNT]
    operations: float
    development: float
    capacity_tier: int


@inlined
def exposure_at(strength: float, ad_curve: float) -> float:
    """How much of the in-app ads a customer sees at a strength."""
    return log(1 + ad_curve * min(1.0, strength)) / LN_10


def work_out_record(settings: Settings, scenario_record: Scenario) -> SettingsRecord:
    """The record for these settings under this scenario."""
    record = SettingsRecord()
    for target, setting in settings.targeted.items():
        _COPIERS[target](setting, record)
    _work_out_effects(_ConfigRecord(*astuple(settings.config)), scenario_record, record)
    return record


def work_out_personal(settings: Settings) -> Rows[Personal]:
    """The settings aimed at single customers, in rows ordered by id after a blank one."""
    if not any(map(_BY_CUSTOMER, settings.targeted.values())):
        return _NOBODY
    by_id: dict[int, Personal] = defaultdict(Personal, {0: Personal()})
    for customer_id, amount in settings["promotion"].by_customer.items():
        by_id[int(customer_id)].promotion = amount
    for customer_id, amount in settings["ads_strength"].by_customer.items():
        by_id[int(customer_id)].ad_strength = amount
    for customer_id, amount in settings["targeted_ops_spend"].by_customer.items():
        by_id[int(customer_id)].operations = amount
    for number, personal in by_id.items():
        personal.customer_id = number
    return Personal.join([by_id[number] for number in sorted(by_id)])


@kernel
def _work_out_effects(config: _ConfigRecord, scenario: Scenario, record: SettingsRecord) -> None:
    """Add the general settings to a record that holds the targeted ones, and what follows from both."""
    for index in range(PLAN_COUNT):
        plan, model = record.plans[index], scenario.model_tiers[config.model_tiers[index] - 1]
        plan.price, plan.quota = config.prices[index], config.quotas[index]
        plan.quality_factor, plan.unit_cost = model.quality_factor, model.unit_cost
    service, figures = scenario.service, scenario.development
    record.capacity_cost = scenario.capacity_tiers[config.capacity_tier].daily_cost
    record.operations, record.development = config.operations, config.development
    risk = service.outage_base * exp(-record.operations / service.outage_operations_scale)
    record.outage_risk = max(service.outage_min, risk)
    record.development_gain = figures.shared_gain * log(1 + record.development / figures.spend_scale)
    for group in record.groups:
        if group.development:
            group.development_gain = figures.targeted_gain * log(1 + group.development / figures.spend_scale)
        if group.ad_strength:
            group.ad_exposure = exposure_at(group.ad_strength, scenario.perception.ad_curve)


def _copy_advertising(advertising: Scoped, record: SettingsRecord) -> None:
    record.advertising_total, groups = math.fsum(advertising.amounts()), record.groups
    for channel, by_group in advertising.by_channel_group.items():
        for group, spend in by_group.items():
            groups[GROUP_INDEX[group]].advertising[CHANNEL_INDEX[channel]] = spend


def _copy_development(development: Scoped, record: SettingsRecord) -> None:
    record.targeted_development_total, groups = math.fsum(development.by_group.values()), record.groups
    for group, spend in development.by_group.items():
        groups[GROUP_INDEX[group]].development = spend


def _copy_operations(operations: Scoped, record: SettingsRecord) -> None:
    record.targeted_operations_total, groups = math.fsum(operations.amounts()), record.groups
    for group, spend in operations.by_group.items():
        groups[GROUP_INDEX[group]].operations = spend
    for plan, spend in operations.by_plan.items():
        record.plans[PLAN_INDEX[plan]].operations = spend
    for group, by_plan in operations.by_group_plan.items():
        for plan, spend in by_plan.items():
            groups[GROUP_INDEX[group]].plan_operations[PLAN_INDEX[plan]] = spend


def _copy_ads(ads: Scoped, record: SettingsRecord) -> None:
    record.shows_ads, groups = ads.overall > 0 or any(ads.amounts()), record.groups
    for group, index in GROUP_INDEX.items() if record.shows_ads else ():
        groups[index].ad_strength = ads.overall + ads.by_group.get(group, 0.0)


def _copy_lead_promotion(promotion: Scoped, record: SettingsRecord) -> None:
    record.lead_promotion, groups = promotion.overall, record.groups
    for group, amount in promotion.by_group.items():
        groups[GROUP_INDEX[group]].lead_promotion = amount
    for channel, amount in promotion.by_channel.items():
        record.channel_promotion[CHANNEL_INDEX[channel]] = amount
    for channel, by_group in promotion.by_channel_group.items():
        for group, amount in by_group.items():
            groups[GROUP_INDEX[group]].channel_promotion[CHANNEL_INDEX[channel]] = amount


def _copy_promotion(promotion: Scoped, record: SettingsRecord) -> None:
    record.promotion, groups = promotion.overall, record.groups
    for group, amount in promotion.by_group.items():
        groups[GROUP_INDEX[group]].promotion = amount
    for group, by_plan in promotion.by_group_plan.items():
        for plan, amount in by_plan.items():
            groups[GROUP_INDEX[group]].plan_promotion[PLAN_INDEX[plan]] = amount


_COPIERS: dict[Target, Callable[[Scoped, SettingsRecord], None]] = {
    "targeted_ad_spend": _copy_advertising,
    "targeted_dev_spend": _copy_development,
    "targeted_ops_spend": _copy_operations,
    "ads_strength": _copy_ads,
    "lead_promotion": _copy_lead_promotion,
    "promotion": _copy_promotion,
}
