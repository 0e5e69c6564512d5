"""Threads, and the moves that open, carry on and close them."""

from enum import IntEnum

from ceosim.domain.customers.subscription import end_subscription, reprice, start_subscription
from ceosim.domain.names import MONTH_DAYS
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import (
    Account,
    Customer,
    Echo,
    Sender,
    Status,
    ThreadType,
    days_to_billing_day,
    position_of,
    whole_seats,
)
from ceosim.domain.state.roster import ENTERPRISES
from ceosim.domain.state.thread import add_message, open_thread
from ceosim.domain.state.world import World
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Byte, Float32, Int32, Record, Rows

NO_THREAD = 255  # the thread type in the move of an account that drifts away while it has no thread


class MoveKind(IntEnum):
    """What a move does to a thread. Logs store the numbers."""

    NONE = 0
    OPENED = 1  # adds two messages: the system's, then the customer's
    COUNTERED = 2
    ACCEPTED = 3  # adds two messages: the customer's, then the system's
    REJECTED = 4  # by the player, whose message it adds
    TIMED_OUT = 5
    WALKED_AWAY = 6
    EXPIRED = 7  # a lead took too long to sign
    MARKET_FULL = 8  # a lead accepted when there was no room; it adds the customer's message
    DRIFTED_AWAY = 9  # an account left for reasons that no offer would have changed
    SUPERSEDED = 10  # the thread made way for one about leaving


class Move(Record):
    """One step of a negotiation, other than an offer of the player's."""

    origin: int
    customer_id: Int32
    thread_id: Int32
    turn: Int32  # the number of the first message that it adds, if any
    seats: Int32
    group: Byte
    thread_type: Byte
    kind: Byte
    held_plan: Byte
    plan: Byte  # accepted, countered with, or asked for
    leaves: bool  # a lead is lost, or a subscription ends
    end_day: Int32  # as recorded: of the contract on acceptance, and of the subscription on leaving
    price: float
    promotion: float
    usage_rate: Float32  # the first, when a lead signs
    reputation_harm: Float32


@inlined
def keeps_thread_open(kind: int) -> bool:
    """Whether a move of this kind is a customer's message that awaits the player's answer."""
    return kind == MoveKind.OPENED or kind == MoveKind.COUNTERED


@inlined
def gives_up(kind: int) -> bool:
    """Whether a move of this kind is the customer's ending of a thread without a deal."""
    return kind == MoveKind.TIMED_OUT or kind == MoveKind.WALKED_AWAY


@inlined
def is_optional(thread_type: int) -> bool:
    """Whether a thread of this type is about other terms for an account that is content to stay."""
    return thread_type == ThreadType.RENEGOTIATION or thread_type == ThreadType.PLAN_CHANGE


@inlined
def is_quiet(move: Move) -> bool:
    """Whether a move closes a thread or loses a customer with no notice, post or harm to reputation."""
    return move.kind >= MoveKind.EXPIRED or (gives_up(move.kind) and not move.leaves)


@inlined
def ends_subscription(move: Move) -> bool:
    """Whether a move loses an account, and not a lead."""
    return move.leaves and move.thread_type != ThreadType.NEW_LEAD


@inlined
def sees_out_month(move: Move, customer: Customer, account: Account, day: int, scenario: Scenario) -> bool:
    """Whether an account that leaves by this move keeps its compute and its place, for a month that it has paid for."""
    days_left = days_to_billing_day(move.origin, day)
    if days_left == 0 and move.kind == MoveKind.REJECTED:  # a rejection comes after the day's bills
        days_left = MONTH_DAYS
    last_bill_day = max(day + days_left - MONTH_DAYS, customer.start_day)
    was_skipped = move.thread_type == ThreadType.CHURN_PREVENTION and account.thread_day <= last_bill_day
    return scenario.switches.leavers_see_out_the_month and days_left > 0 and not was_skipped


@inlined
def identify_parties(move: Move, customer: Customer, account: Account) -> None:
    """Write into a move whose it is, and in which thread."""
    move.origin, move.customer_id, move.group = customer.origin, customer.customer_id, customer.group
    move.seats, move.held_plan = whole_seats(customer.traits), customer.plan
    if account.thread_id != 0 and move.kind != MoveKind.OPENED:
        move.thread_id, move.thread_type, move.turn = account.thread_id, account.thread_type, account.last_turn + 1


def make_moves(world: World, moves: Rows[Move]) -> None:
    """Carry out moves, and drop the enterprises that leave by them."""
    echoes = Echo.rows(len(moves))
    enterprises = world.roster.cohort(ENTERPRISES)
    if count := _make_moves(moves, enterprises, world.accounts, world.business, world.scenario_record, echoes):
        world.echoes = Echo.join([world.echoes.tobytes(), echoes[:count].tobytes()])
    if world.scenario.switches.leavers_see_out_the_month or world.scenario.switches.lost_leads_hold_their_place:
        leavers = Customer.scratch(len(moves))
        if count := _list_leavers(moves, enterprises, world.accounts, world.day, world.scenario_record, leavers):
            world.leavers = Customer.join([world.leavers.tobytes(), leavers[:count].tobytes()])
    world.accounts = world.accounts[: _drop_departed(enterprises, world.accounts)]
    world.roster.settle(ENTERPRISES)


@inlined
def _sign(move: Move, customer: Customer, account: Account, business: Business, scenario: Scenario) -> None:
    customer.plan, account.contract_end_day = move.plan, move.end_day
    if move.thread_type == ThreadType.CHURN_PREVENTION:
        account.suspended_day = business.day
    if move.thread_type == ThreadType.NEW_LEAD:
        customer.usage_rate, customer.noted_budget = move.usage_rate, customer.traits.budget
        customer.relationship = min(1.0, customer.relationship + scenario.enterprise.relationship_on_signing)
        business.groups[customer.group].negotiating_leads -= 1
        start_subscription(customer, business)
    reprice(customer, move.price, move.price - move.promotion, business, scenario)


@inlined
def _keeps_harming(move: Move, account: Account, scenario: Scenario) -> bool:
    """In the original, the message before a dead one is taken for the latest, and times out again every day."""
    awaited_player = account.previous_sender == Sender.SYSTEM or account.previous_sender == Sender.CUSTOMER
    return scenario.quirks.dead_threads_keep_harming and gives_up(move.kind) and awaited_player


@kernel
def _make_moves(
    moves: Rows[Move],
    enterprises: Rows[Customer],
    accounts: Rows[Account],
    business: Business,
    scenario: Scenario,
    echoes: Rows[Echo],
) -> int:
    """Returns the number of new echoes."""
    count = 0
    for move in moves:
        row = position_of(enterprises, move.customer_id)
        customer, account, group = enterprises[row], accounts[row], business.groups[move.group]
        accepts = move.kind == MoveKind.ACCEPTED or move.kind == MoveKind.MARKET_FULL
        group.today.customer_messages += int(keeps_thread_open(move.kind) or accepts)
        if move.kind == MoveKind.OPENED:
            open_thread(account, move.thread_id, move.thread_type, business)
            add_message(account, Sender.SYSTEM.value, business.day)
        if keeps_thread_open(move.kind):
            add_message(account, Sender.CUSTOMER.value, business.day)
            continue
        account.thread_id = 0
        if move.kind == MoveKind.ACCEPTED:
            _sign(move, customer, account, business, scenario)
        elif move.thread_type == ThreadType.NEW_LEAD:
            customer.status = Status.GONE.value
            group.negotiating_leads -= 1
        elif move.leaves:
            end_subscription(customer, move.reputation_harm, business, scenario)
            group.today.lost_accounts += 1
            if _keeps_harming(move, account, scenario):
                echo = echoes[count]
                echo.origin, echo.customer_id, echo.group = move.origin, move.customer_id, move.group
                echo.seats = move.seats
                echo.first_day = max(account.previous_day + scenario.enterprise.timeout_days, business.day + 1)
                count += 1
    return count


@kernel
def _list_leavers(
    moves: Rows[Move],
    enterprises: Rows[Customer],
    accounts: Rows[Account],
    day: int,
    scenario: Scenario,
    leavers: Rows[Customer],
) -> int:
    """List the accounts and leads that leave by these moves and keep their places, and return their number."""
    count = 0
    for move in moves:
        row = position_of(enterprises, move.customer_id)
        if ends_subscription(move):
            keeps_place = sees_out_month(move, enterprises[row], accounts[row], day, scenario)
        else:
            had_place = move.leaves and move.kind != MoveKind.MARKET_FULL
            keeps_place = had_place and scenario.switches.lost_leads_hold_their_place
        if keeps_place:
            leavers[count] = enterprises[row]
            count += 1
    return count


@kernel
def _drop_departed(enterprises: Rows[Customer], accounts: Rows[Account]) -> int:
    kept = 0
    for row in range(len(accounts)):
        if enterprises[row].status != Status.GONE:
            if kept != row:
                accounts[kept] = accounts[row]
            kept += 1
    return kept
