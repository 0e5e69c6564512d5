"""Each subscriber pays in advance, every 30 days from the day of arrival."""

from ceosim.domain.customers.curve import shifted_budget
from ceosim.domain.customers.demand import draw_usage_rate
from ceosim.domain.customers.perception import standing_promotion
from ceosim.domain.customers.subscription import reprice
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.leads.counts import lead_promotion
from ceosim.domain.names import IS_ENTERPRISE, MONTH_DAYS
from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.cash import book, cents
from ceosim.domain.state.customer import (
    Account,
    Customer,
    Personal,
    Status,
    days_to_billing_day,
    position_of,
    source_of,
    whole_seats,
)
from ceosim.domain.state.roster import ENTERPRISES, Span
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.domain.state.thread import threatens_to_leave
from ceosim.domain.state.world import World
from ceosim.engine.clock import NEVER, Process
from ceosim.engine.dice import normal
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Byte, Float32, Indexes, Int32, Record, Rows
from ceosim.engine.kernels.wide_sums import add_in_halves, join_halves


class Bill(Record):
    """One subscriber's bill for the days until its next billing day.

    From here on the running price is the listed price, or the cut price if there is one, less the promotion and no less
    than 0. A suspended bill sets only the usage rate.
    """

    customer_id: Int32
    usage_rate: Float32
    amount_cents: int
    listed_price: float
    promotion: float
    seats: Int32
    group: Byte
    plan: Byte
    suspended: bool
    cut_price: float  # a lower list price that holds for this bill alone, or 0


class BillsPaid(Event):
    """The bills of those whose billing day it is."""

    bills: Rows[Bill]

    def apply(self, world: World) -> None:
        roster = world.roster
        enterprises = roster.cohort(ENTERPRISES)
        high, low = _settle(
            self.bills, roster.rows, roster.row_of, enterprises, world.accounts, world.business, world.scenario_record
        )
        book(world, join_halves(high, low))


def billing_cycle(play: Play) -> Process:
    """The process that bills subscribers. It sleeps until somebody's billing day."""
    world = play.world
    while True:
        first_day = play.clock.first_day_for(Phase.BILLING)
        day = _next_billing_day(world.roster.spans, world.roster.cohort(ENTERPRISES), world.scenario_record, first_day)
        news = (LeadsArrived,) if day > first_day else ()
        yield play.clock.at(day, Phase.BILLING, woken_by=news, only_if=_brings_customers)
        due, enterprises = world.roster.cohort(day % MONTH_DAYS), world.roster.cohort(ENTERPRISES)
        bills = Bill.rows(len(due) + len(enterprises))
        situation = world.business, world.settings_record, world.scenario_record, world.personal
        if count := _write_bills(due, enterprises, world.accounts, *situation, play.key("usage"), bills):
            play.emit(BillsPaid(bills[:count]))


def _brings_customers(arrived: LeadsArrived) -> bool:
    return len(arrived.subscribers) > 0 or arrived.prospects is not None


@inlined
def _net_price(bill: Bill) -> float:
    return (bill.cut_price if bill.cut_price > 0 else bill.listed_price) - bill.promotion


@kernel
def _next_billing_day(spans: Rows[Span], enterprises: Rows[Customer], scenario: Scenario, first_day: int) -> int:
    """The first day that is somebody's billing day. That of an enterprise lead counts, since it may sign by then."""
    day = NEVER
    for candidate in range(first_day, first_day + MONTH_DAYS):
        cohort = spans[candidate % MONTH_DAYS]
        if cohort.stop > cohort.start:
            day = candidate
            break
    if day > first_day:
        for enterprise in enterprises:
            if enterprise.status == Status.LEAD and scenario.switches.signing_is_billed:
                return first_day
            day = min(day, first_day + days_to_billing_day(enterprise.origin, first_day))
    return day


@inlined
def _begin_bill(
    bill: Bill, customer: Customer, settings: SettingsRecord, scenario: Scenario, personal: Rows[Personal], key: int
) -> None:
    bill.customer_id, bill.group, bill.seats = customer.customer_id, customer.group, whole_seats(customer.traits)
    bill.plan, bill.promotion = customer.plan, standing_promotion(customer, customer.plan, settings, scenario, personal)
    bill.usage_rate = draw_usage_rate(customer, normal(key, customer.origin, 0), scenario)


@inlined
def _follow_cuts(bill: Bill, customer: Customer, list_price: float, scenario: Scenario) -> None:
    """An individual's price follows cuts in the list price, but not rises. Under one switch, only while a cut lasts."""
    bill.listed_price = customer.listed_price
    if list_price < customer.listed_price:
        if scenario.switches.price_cuts_can_end:
            bill.cut_price = list_price
        else:
            bill.listed_price = list_price


@inlined
def _days_billed(enterprise: Customer, day: int, scenario: Scenario) -> int:
    """The days for which an account is billed today: a month, the rest of one on signing, or none."""
    days_left = days_to_billing_day(enterprise.origin, day)
    if days_left == 0:
        return MONTH_DAYS
    return days_left if scenario.switches.signing_is_billed and enterprise.start_day == day else 0


@inlined
def _share_of_month(days: int, day: int, scenario: Scenario) -> float:
    """The share of a month's price that a bill for so many days comes to. A switch leaves out days past the end."""
    return (min(days, scenario.days - day) if scenario.switches.bills_stop_at_the_horizon else days) / MONTH_DAYS


@inlined
def _is_suspended(account: Account, day: int, scenario: Scenario) -> bool:
    """Whether a thread about leaving was open when today's negotiations began or, under one switch, is open now."""
    leaving = threatens_to_leave(account)
    if scenario.switches.suspension_goes_by_billing_time:
        return leaving
    return (leaving and account.thread_day < day) or account.suspended_day == day


@kernel
def _write_bills(
    individuals: Rows[Customer],
    enterprises: Rows[Customer],
    accounts: Rows[Account],
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
    key: int,
    bills: Rows[Bill],
) -> int:
    count = 0
    for customer in individuals:
        bill = bills[count]
        _begin_bill(bill, customer, settings, scenario, personal, key)
        _follow_cuts(bill, customer, settings.plans[customer.plan].price, scenario)
        price = _net_price(bill)
        if customer.start_day == business.day:
            price -= lead_promotion(customer.group, source_of(customer.origin), settings)
        bill.amount_cents = cents(max(0.0, price) * _share_of_month(MONTH_DAYS, business.day, scenario))
        count += 1
    for row in range(len(enterprises)):
        customer, account = enterprises[row], accounts[row]
        days = _days_billed(customer, business.day, scenario)
        if days and customer.status == Status.SUBSCRIBED:
            bill = bills[count]
            _begin_bill(bill, customer, settings, scenario, personal, key)
            bill.listed_price, bill.suspended = customer.listed_price, _is_suspended(account, business.day, scenario)
            price = max(0.0, _net_price(bill)) if account.billed else customer.running_price
            share = _share_of_month(days, business.day, scenario)
            bill.amount_cents = 0 if bill.suspended else cents(bill.seats * price * share)
            count += 1
    return count


@kernel
def _settle(
    bills: Rows[Bill],
    customers: Rows[Customer],
    row_of: Indexes,
    enterprises: Rows[Customer],
    accounts: Rows[Account],
    business: Business,
    scenario: Scenario,
) -> tuple[int, int]:
    """Returns the sum of the bills in two halves, so that it cannot overflow."""
    high, low = 0, 0
    for bill in bills:
        customer = customers[row_of[bill.customer_id]]
        customer.usage_rate = bill.usage_rate
        if bill.suspended:
            continue
        if scenario.switches.satisfaction_keeps_billed_budget:
            customer.noted_budget = customer.traits.budget
        else:
            budget_shift = business.groups[customer.group].morning.budget_shift
            customer.noted_budget = shifted_budget(customer.traits.budget, budget_shift, scenario)
        reprice(customer, bill.listed_price, _net_price(bill), business, scenario)
        if IS_ENTERPRISE[customer.group]:
            accounts[position_of(enterprises, bill.customer_id)].billed = True
        high, low = add_in_halves(high, low, bill.amount_cents)
    return high, low
