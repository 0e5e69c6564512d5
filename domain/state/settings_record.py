"""The settings, worked out into the records that kernels read. Money is in dollars."""

import math
from collections import defaultdict
from typing import Annotated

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
from ceosim.domain.state.settings import Settings
from ceosim.engine.kernels.compiled import inlined
from ceosim.engine.kernels.records import Record, Rows
from ceosim.engine.maths import LN_10, exp, log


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


@inlined
def exposure_at(strength: float, ad_curve: float) -> float:
    """How much of the in-app ads a customer sees at a strength."""
    return log(1 + ad_curve * min(1.0, strength)) / LN_10


def work_out_record(settings: Settings, scenario: Scenario) -> SettingsRecord:
    """The record for these settings under this scenario."""
    record = SettingsRecord()
    config = settings.config
    for plan, price, tier, quota in zip(record.plans, config.prices, config.model_tiers, config.quotas, strict=True):
        model = scenario.model_tiers[tier - 1]
        plan.price, plan.quality_factor, plan.unit_cost, plan.quota = (
            price,
            model.quality_factor,
            model.unit_cost,
            quota,
        )
    _add_spending(record, settings, scenario)
    _add_promotions(record, settings)
    _add_ads(record, settings, scenario)
    return record


def work_out_personal(settings: Settings) -> Rows[Personal]:
    """The settings aimed at single customers, in rows ordered by id after a blank one."""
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


def _add_spending(record: SettingsRecord, settings: Settings, scenario: Scenario) -> None:
    figures = scenario.development
    advertising, development = settings["targeted_ad_spend"], settings["targeted_dev_spend"]
    operations = settings["targeted_ops_spend"]
    record.capacity_cost = scenario.capacity_tiers[settings.config.capacity_tier].daily_cost
    record.operations, record.development = settings.config.operations, settings.config.development
    risk = scenario.service.outage_base * exp(-record.operations / scenario.service.outage_operations_scale)
    record.outage_risk = max(scenario.service.outage_min, risk)
    record.development_gain = figures.shared_gain * log(1 + record.development / figures.spend_scale)
    record.advertising_total = math.fsum(advertising.amounts())
    record.targeted_development_total = math.fsum(development.amounts())
    record.targeted_operations_total = math.fsum(operations.amounts())
    for channel, by_group in advertising.by_channel_group.items():
        for group, spend in by_group.items():
            _of(record, group).advertising[CHANNEL_INDEX[channel]] = spend
    for group, spend in development.by_group.items():
        _of(record, group).development_gain = figures.targeted_gain * log(1 + spend / figures.spend_scale)
    for group, spend in operations.by_group.items():
        _of(record, group).operations = spend
    for plan, spend in operations.by_plan.items():
        record.plans[PLAN_INDEX[plan]].operations = spend
    for group, by_plan in operations.by_group_plan.items():
        for plan, spend in by_plan.items():
            _of(record, group).plan_operations[PLAN_INDEX[plan]] = spend


def _add_promotions(record: SettingsRecord, settings: Settings) -> None:
    standing, for_leads = settings["promotion"], settings["lead_promotion"]
    record.promotion, record.lead_promotion = standing.overall, for_leads.overall
    for group, amount in standing.by_group.items():
        _of(record, group).promotion = amount
    for group, by_plan in standing.by_group_plan.items():
        for plan, amount in by_plan.items():
            _of(record, group).plan_promotion[PLAN_INDEX[plan]] = amount
    for group, amount in for_leads.by_group.items():
        _of(record, group).lead_promotion = amount
    for channel, amount in for_leads.by_channel.items():
        record.channel_promotion[CHANNEL_INDEX[channel]] = amount
    for channel, by_group in for_leads.by_channel_group.items():
        for group, amount in by_group.items():
            _of(record, group).channel_promotion[CHANNEL_INDEX[channel]] = amount


def _add_ads(record: SettingsRecord, settings: Settings, scenario: Scenario) -> None:
    ads = settings["ads_strength"]
    record.shows_ads = ads.overall > 0 or any(ads.amounts())
    for group in GROUP_INDEX if record.shows_ads else ():
        strength = ads.overall + ads.by_group.get(group, 0.0)
        _of(record, group).ad_strength = strength
        _of(record, group).ad_exposure = exposure_at(strength, scenario.perception.ad_curve)


def _of(record: SettingsRecord, group: str) -> GroupSettings:
    return record.groups[GROUP_INDEX[group]]
