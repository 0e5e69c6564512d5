"""Each day an enterprise does at most one thing: it gives up waiting, answers an offer, or opens a thread."""

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.customers.reputation import loss_harm, move_reputation
from ceosim.domain.enterprise.replies import reply
from ceosim.domain.enterprise.threads import Move, MoveKind, gives_up, identify_parties, make_moves
from ceosim.domain.enterprise.tools import OffersSent, ThreadsRejected
from ceosim.domain.enterprise.triggers import speak_up
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.names import GROUP_COUNT
from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Account, Customer, Echo, Personal, Sender, Status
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
    world = play.world
    while True:
        first_day = play.clock.first_day_for(Phase.NEGOTIATION)
        day = first_day if len(world.echoes) else _next_move_day(world.accounts, world.scenario_record, first_day)
        news = (LeadsArrived, OffersSent, ThreadsRejected) if day > first_day else ()
        yield play.clock.at(day, Phase.NEGOTIATION, woken_by=news, only_if=_touches_a_thread)
        if len(world.echoes):
            harm = np.zeros(GROUP_COUNT)
            _echo(world.echoes, world.business, world.scenario_record, play.key("echoes"), harm)
            play.emit(DeadThreadsEchoed(harm.tolist()))
        if len(world.accounts):
            moves, enterprises = Move.rows(len(world.accounts)), world.roster.cohort(ENTERPRISES)
            situation = world.business, world.settings_record, world.scenario_record, world.personal
            if count := _decide_moves(enterprises, world.accounts, *situation, play.key("negotiation"), moves):
                play.emit(EnterprisesMoved(moves[:count]))


def _touches_a_thread(event: Event) -> bool:
    return not isinstance(event, LeadsArrived) or event.prospects is not None


@inlined
def _due_day(account: Account, scenario: Scenario) -> int:
    """The day on which an open thread is answered by the customer, or else times out."""
    if account.last_sender == Sender.AGENT:
        return account.reply_day
    return account.last_day + scenario.enterprise.timeout_days


@kernel
def _next_move_day(accounts: Rows[Account], scenario: Scenario, first_day: int) -> int:
    """The first day on which some enterprise may move. A subscriber without a thread may open one on any day."""
    day = NEVER
    for account in accounts:
        if account.thread_id == 0:
            return first_day
        day = min(day, _due_day(account, scenario))
    return max(day, first_day)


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
            move.kind = speak_up(move, customer, business, settings, scenario, personal, key)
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
            move.leaves, move.end_day = True, business.day
            if move.kind == MoveKind.TIMED_OUT:
                move.end_day = max(business.day, account.contract_end_day)
            if customer.status == Status.SUBSCRIBED:
                move.reputation_harm = loss_harm(business.groups[move.group], uniform(key, move.origin, 1), scenario)
        count += 1
    return count


@kernel
def _echo(echoes: Rows[Echo], business: Business, scenario: Scenario, key: int, harm: NDArray[np.float64]) -> None:
    for echo in echoes:
        if echo.first_day <= business.day:
            harm[echo.group] += loss_harm(business.groups[echo.group], uniform(key, echo.origin, 0), scenario)
