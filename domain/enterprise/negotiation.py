"""The enterprises' day: they give up waiting, answer offers and open threads.

Under the first rule sets each does at most one of these. Later ones then review every account as it now stands.
"""

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.customers.renewal import attrition_key
from ceosim.domain.customers.reputation import loss_harm, move_reputation
from ceosim.domain.enterprise.replies import reply
from ceosim.domain.enterprise.reviews import has_reviews, review_accounts
from ceosim.domain.enterprise.threads import (
    Move,
    MoveKind,
    ends_subscription,
    gives_up,
    identify_parties,
    is_optional,
    is_quiet,
    make_moves,
    sees_out_month,
)
from ceosim.domain.enterprise.tools import OffersSent, ThreadsRejected
from ceosim.domain.enterprise.triggers import speak_up
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.leads.counts import market_places
from ceosim.domain.leads.places import places_of, places_taken
from ceosim.domain.names import GROUP_COUNT
from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Account, Customer, Echo, Personal, Sender, Status, ThreadType, position_of
from ceosim.domain.state.roster import ENTERPRISES
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.domain.state.world import World
from ceosim.engine.clock import NEVER, Process
from ceosim.engine.dice import uniform
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Rows


class EnterprisesMoved(Event):
    """What enterprises did in their threads today."""

    moves: Rows[Move]
    later_names: bool = False  # whether the tables name these endings as later rule sets do

    def apply(self, world: World) -> None:
        make_moves(world, self.moves)


class ThreadsLapsed(Event):
    """The threads that closed today, and the enterprises that left, with no notice, post or harm to reputation."""

    moves: Rows[Move]
    later_names: bool = False

    def apply(self, world: World) -> None:
        make_moves(world, self.moves)


class DeadThreadsEchoed(Event):
    """The harm that the dead threads of lost accounts did to reputations today."""

    harm_by_group: list[float]

    def apply(self, world: World) -> None:
        for group, harm in zip(world.groups, self.harm_by_group, strict=True):
            if harm:
                move_reputation(group, -harm, world.scenario)


def negotiations(play: Play) -> Process:
    """The process in which enterprises move. It sleeps until one of them may."""
    world, reviewing = play.world, has_reviews(play.world.scenario)
    while True:
        first_day = play.clock.first_day_for(Phase.NEGOTIATION)
        if len(world.echoes):
            day = first_day
        elif len(world.accounts):
            day = _next_move_day(world.accounts, world.scenario_record, reviewing, first_day)
        else:
            day = NEVER
        news = (LeadsArrived, OffersSent, ThreadsRejected) if day > first_day else ()
        yield play.clock.at(day, Phase.NEGOTIATION, woken_by=news, only_if=_touches_a_thread)
        if len(world.echoes):
            harm = np.zeros(GROUP_COUNT)
            _echo(world.echoes, world.business, world.scenario_record, play.key("echoes"), harm)
            play.emit(DeadThreadsEchoed(harm.tolist()))
        if len(world.accounts):
            _negotiate(play)
        if reviewing and len(world.accounts):
            _review(play)


def _negotiate(play: Play) -> None:
    world = play.world
    moves, enterprises = Move.rows(len(world.accounts)), world.roster.cohort(ENTERPRISES)
    situation = world.business, world.settings_record, world.scenario_record, world.personal
    if count := _decide_moves(enterprises, world.accounts, *situation, play.key("negotiation"), moves):
        if world.scenario.switches.full_markets_close:
            occupants, room = (enterprises, world.accounts, world.leavers), np.empty(GROUP_COUNT)
            _turn_away_overflow(moves[:count], *occupants, world.business, world.scenario_record, room)
        _emit(play, moves[:count])


def _review(play: Play) -> None:
    world = play.world
    moves, enterprises = Move.rows(2 * len(world.accounts)), world.roster.cohort(ENTERPRISES)
    situation = world.business, world.settings_record, world.scenario_record, world.personal
    keys = attrition_key(play), play.key("negotiation")
    if count := review_accounts(enterprises, world.accounts, *situation, *keys, moves):
        _emit(play, moves[:count])


def _emit(play: Play, moves: Rows[Move]) -> None:
    """The quiet moves go first, since a thread must close before the one that supersedes it opens."""
    quiet, later_names = play.workspace(Move, len(moves)), play.world.scenario.switches.departures_use_later_names
    if count := _set_quiet_apart(moves, quiet):
        play.emit(ThreadsLapsed(Move.join([quiet[:count].tobytes()]), later_names))
        moves = moves[:-count]
    if len(moves):
        play.emit(EnterprisesMoved(moves, later_names))


def _touches_a_thread(event: Event) -> bool:
    return not isinstance(event, LeadsArrived) or event.prospects is not None


@inlined
def _due_day(account: Account, scenario: Scenario) -> int:
    """The day on which an open thread is answered by the customer, or else times out."""
    if account.last_sender == Sender.AGENT:
        return account.reply_day
    return account.last_day + scenario.enterprise.timeout_days


@inlined
def _expiry_day(account: Account, scenario: Scenario) -> int:
    """The day on which a lead is lost, however its thread stands."""
    days = scenario.enterprise.lead_expiry_days
    return account.thread_day + days if days and account.thread_type == ThreadType.NEW_LEAD else NEVER


@kernel
def _next_move_day(accounts: Rows[Account], scenario: Scenario, reviewing: bool, first_day: int) -> int:
    """The first day on which some enterprise may move. A subscriber under review or in no thread may on any day."""
    day = NEVER
    for account in accounts:
        if account.thread_id == 0 or (reviewing and account.thread_type != ThreadType.NEW_LEAD):
            return first_day
        day = min(day, _due_day(account, scenario), _expiry_day(account, scenario))
    return max(day, first_day)


@inlined
def _give_up(
    move: Move, customer: Customer, account: Account, business: Business, scenario: Scenario, key: int
) -> None:
    """Fill in what follows when a customer ends a thread without a deal."""
    if scenario.switches.failed_talks_keep_accounts and is_optional(account.thread_type):
        return
    move.leaves, move.end_day = True, business.day
    if move.kind == MoveKind.TIMED_OUT:
        move.end_day = max(business.day, account.contract_end_day)
    if customer.status == Status.SUBSCRIBED:
        move.reputation_harm = loss_harm(business.groups[move.group], uniform(key, move.origin, 1), scenario)


@kernel
def _decide_moves(
    enterprises: Rows[Customer],
    accounts: Rows[Account],
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
    key: int,
    moves: Rows[Move],
) -> int:
    count, last_thread_id = 0, business.last_thread_id
    for row in range(len(accounts)):
        customer, account, move = enterprises[row], accounts[row], moves[count]
        if account.thread_id == 0:
            if scenario.switches.retention_comes_first:
                continue  # it speaks up in its review
            move.kind = speak_up(move, customer, account, business, settings, scenario, personal, key)
        elif business.day >= _expiry_day(account, scenario):
            move.kind, move.leaves, move.end_day = MoveKind.EXPIRED.value, True, business.day
        elif business.day < _due_day(account, scenario):
            continue
        elif account.last_sender == Sender.AGENT:
            move.kind = reply(move, customer, account, business, settings, scenario, personal, key)
        else:
            move.kind = MoveKind.TIMED_OUT.value
        if move.kind == MoveKind.NONE:
            continue

        identify_parties(move, customer, account)
        if move.kind == MoveKind.OPENED:
            last_thread_id += 1
            move.thread_id = last_thread_id
        elif gives_up(move.kind):
            _give_up(move, customer, account, business, scenario, key)
        count += 1
    return count


@kernel
def _turn_away_overflow(
    moves: Rows[Move],
    enterprises: Rows[Customer],
    accounts: Rows[Account],
    leavers: Rows[Customer],
    business: Business,
    scenario: Scenario,
    room: NDArray[np.float64],
) -> None:
    """Lose the leads that accept once their market is full. Today's time-outs make room, but walking away does not."""
    for group in range(GROUP_COUNT):
        taken = places_taken(group, False, enterprises, leavers, business, scenario)
        room[group] = market_places(group, business.day, scenario) - taken
    for move in moves:
        if move.kind == MoveKind.TIMED_OUT and ends_subscription(move):
            row = position_of(enterprises, move.customer_id)
            if not sees_out_month(move, enterprises[row], accounts[row], business.day, scenario):
                room[move.group] += places_of(enterprises[row], scenario)
    for move in moves:
        if move.kind == MoveKind.ACCEPTED and move.thread_type == ThreadType.NEW_LEAD:
            places = places_of(enterprises[position_of(enterprises, move.customer_id)], scenario)
            if places <= room[move.group]:
                room[move.group] -= places
            else:
                move.kind, move.leaves, move.end_day = MoveKind.MARKET_FULL.value, True, business.day


@kernel
def _set_quiet_apart(moves: Rows[Move], quiet: Rows[Move]) -> int:
    """Take the quiet moves out, close up the others, and return the number taken."""
    count = 0
    for index in range(len(moves)):
        if is_quiet(moves[index]):
            quiet[count] = moves[index]
            count += 1
        elif count:
            moves[index - count] = moves[index]
    return count


@kernel
def _echo(echoes: Rows[Echo], business: Business, scenario: Scenario, key: int, harm: NDArray[np.float64]) -> None:
    for echo in echoes:
        if echo.first_day <= business.day:
            harm[echo.group] += loss_harm(business.groups[echo.group], uniform(key, echo.origin, 0), scenario)
