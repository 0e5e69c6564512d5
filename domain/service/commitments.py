"""Compute that was bought for a customer's month, and is paid for though it goes unused.

A cut in a plan's model or quota reaches its subscribers at once, but saves nothing until each one's next billing day.
"""

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.customers.demand import quota_for, units_used, weekday_factor_on
from ceosim.domain.names import GROUP_COUNT, MONTH_DAYS, PLAN_COUNT
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Commitment
from ceosim.domain.state.customer import Customer, Status, billing_day, whole_seats
from ceosim.domain.state.roster import COHORT_COUNT, ENTERPRISES, Span
from ceosim.domain.state.settings_record import PlanSettings, SettingsRecord
from ceosim.domain.state.world import World
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Rows

_NOTHING_UNUSED = np.zeros(GROUP_COUNT)


def unused_compute(world: World) -> NDArray[np.float64]:
    """Today's cost in dollars, by group, of the compute that was bought and not used."""
    if not (world.scenario.switches.compute_is_bought_ahead or len(world.leavers)):
        return _NOTHING_UNUSED
    unused, roster = np.zeros(GROUP_COUNT), world.roster
    situation = world.day, world.settings_record, world.scenario_record
    _add_unused(roster.rows, roster.spans, world.leavers, world.commitments, *situation, PlanSettings(), unused)
    return unused


def carry_commitments_on(world: World) -> None:
    """Commit to today's plans, and end what was bought for those whose billing day it is."""
    if world.scenario.switches.compute_is_bought_ahead:
        _commit(world.commitments, world.day, world.settings_record)
    if len(world.leavers):
        world.leavers = world.leavers[: _drop_leavers_due(world.leavers, world.day)]


@kernel
def _drop_leavers_due(leavers: Rows[Customer], day: int) -> int:
    """Close the ranks of those whose billing day is still to come, and return their number."""
    kept = 0
    for leaver in leavers:
        if billing_day(leaver.origin) != day % MONTH_DAYS:
            leavers[kept] = leaver
            kept += 1
    return kept


@kernel
def _commit(commitments: Rows[Commitment], day: int, settings: SettingsRecord) -> None:
    for plan in range(PLAN_COUNT):
        ended, offer = commitments[day % MONTH_DAYS], settings.plans[plan]
        ended.unit_costs[plan] = ended.quotas[plan] = 0.0
        for commitment in commitments:
            commitment.unit_costs[plan] = max(commitment.unit_costs[plan], offer.unit_cost)
            commitment.quotas[plan] = max(commitment.quotas[plan], offer.quota)


@inlined
def _has_been_cut(commitment: Commitment, settings: SettingsRecord) -> bool:
    is_cut = False
    for plan in range(PLAN_COUNT):
        offer = settings.plans[plan]
        is_cut |= commitment.unit_costs[plan] > offer.unit_cost or commitment.quotas[plan] > offer.quota
    return is_cut


@inlined
def _cost_on(plan: PlanSettings, customer: Customer, day: int, scenario: Scenario) -> float:
    """What a customer's day costs on a plan."""
    quota = quota_for(whole_seats(customer.traits), plan, scenario)
    return float(units_used(customer.usage_rate, weekday_factor_on(day, scenario), quota) * plan.unit_cost)


@inlined
def _as_bought(
    bought: PlanSettings,
    customer: Customer,
    commitments: Rows[Commitment],
    settings: SettingsRecord,
    scenario: Scenario,
) -> None:
    """Fill in the model and quota that are paid for on a customer's behalf."""
    offer, commitment = settings.plans[customer.plan], commitments[billing_day(customer.origin)]
    bought.unit_cost, bought.quota = offer.unit_cost, offer.quota
    if scenario.switches.compute_is_bought_ahead:
        bought.unit_cost = max(offer.unit_cost, commitment.unit_costs[customer.plan])
        bought.quota = max(offer.quota, commitment.quotas[customer.plan])


@kernel
def _add_unused(
    rows: Rows[Customer],
    spans: Rows[Span],
    leavers: Rows[Customer],
    commitments: Rows[Commitment],
    day: int,
    settings: SettingsRecord,
    scenario: Scenario,
    bought: PlanSettings,
    unused: NDArray[np.float64],
) -> None:
    for cohort in range(COHORT_COUNT):
        if cohort == ENTERPRISES or _has_been_cut(commitments[cohort], settings):
            for customer in rows[spans[cohort].start : spans[cohort].stop]:
                if customer.status == Status.SUBSCRIBED:
                    _as_bought(bought, customer, commitments, settings, scenario)
                    used = _cost_on(settings.plans[customer.plan], customer, day, scenario)
                    unused[customer.group] += _cost_on(bought, customer, day, scenario) - used
    for leaver in leavers:  # a lost lead has no usage rate, and so costs nothing
        _as_bought(bought, leaver, commitments, settings, scenario)
        unused[leaver.group] += _cost_on(bought, leaver, day, scenario)
