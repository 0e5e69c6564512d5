"""Income from ads shown inside the product."""

import math

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.customers.perception import ad_exposure
from ceosim.domain.names import GROUP_COUNT, IS_ENTERPRISE
from ceosim.domain.play import Event
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.cash import book, cents
from ceosim.domain.state.customer import Account, Customer, Personal, aimed_at, position_of, whole_seats
from ceosim.domain.state.roster import ENTERPRISES
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.domain.state.thread import threatens_to_leave
from ceosim.domain.state.world import World
from ceosim.engine.kernels.compiled import kernel
from ceosim.engine.kernels.prefetching import in_turn
from ceosim.engine.kernels.records import Byte, Float32, Indexes, Int32, Record, Rows


class AdRate(Record):
    """What a subscriber earns each day from today on, until the next rate or the subscription's end."""

    customer_id: Int32
    income: Float32
    strength: float
    group: Byte


class AdsShown(Event):
    """The day's income from in-app ads, and the subscribers whose rate has changed."""

    new_rates: Rows[AdRate]
    income_by_group: list[float]

    @property
    def income(self) -> float:
        """The income from all groups, in dollars."""
        return math.fsum(self.income_by_group)

    @property
    def income_cents(self) -> int:
        """The income as it is booked."""
        return cents(self.income)

    def apply(self, world: World) -> None:
        _note_rates(self.new_rates, world.roster.rows, world.roster.row_of)
        for group, income in zip(world.groups, self.income_by_group, strict=True):
            group.ad_income = income
        world.business.ads_earning = self.income > 0
        book(world, self.income_cents)


def show_ads(world: World) -> AdsShown:
    """Today's income from in-app ads, as an event."""
    subscribers = world.roster.subscribers
    rates, incomes = AdRate.scratch(len(subscribers)), np.zeros(GROUP_COUNT)
    customers = world.roster.rows, subscribers, world.roster.cohort(ENTERPRISES), world.accounts
    count = _rate_subscribers(*customers, world.settings_record, world.scenario_record, world.personal, rates, incomes)
    return AdsShown(rates[:count], incomes.tolist())


@kernel
def _rate_subscribers(
    customers: Rows[Customer],
    subscribers: Indexes,
    enterprises: Rows[Customer],
    accounts: Rows[Account],
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
    rates: Rows[AdRate],
    incomes: NDArray[np.float64],
) -> int:
    count = 0
    for row in subscribers:
        customer = in_turn(customers, row)
        exposure = ad_exposure(customer, settings, scenario, personal)
        can_withhold = scenario.switches.threats_stop_ads and IS_ENTERPRISE[customer.group]
        if can_withhold and threatens_to_leave(accounts[position_of(enterprises, customer.customer_id)]):
            exposure = 0.0
        income = float(np.float32(customer.traits.ad_yield * exposure * whole_seats(customer.traits)))
        incomes[customer.group] += income
        if income != customer.ad_income:
            rate = rates[count]
            rate.customer_id, rate.group, rate.income = customer.customer_id, customer.group, income
            own_strength = aimed_at(personal, customer.customer_id).ad_strength
            rate.strength = min(1.0, settings.groups[customer.group].ad_strength + own_strength)
            count += 1
    return count


@kernel
def _note_rates(rates: Rows[AdRate], customers: Rows[Customer], row_of: Indexes) -> None:
    for rate in rates:
        customers[row_of[rate.customer_id]].ad_income = rate.income
