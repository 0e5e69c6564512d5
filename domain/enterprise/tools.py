"""The player's side of a negotiation."""

import math
from itertools import count
from typing import Any

import numpy as np

from ceosim.domain.command import Action, Data, Decision, Past, Reader
from ceosim.domain.customers.reputation import loss_harm
from ceosim.domain.enterprise.deals import BadDeal, handle_batch, read_options
from ceosim.domain.enterprise.threads import Move, MoveKind, identify_parties, make_moves
from ceosim.domain.names import GROUPS, MAX_DAYS, OBSERVER_ID
from ceosim.domain.play import Event
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import (
    THREAD_TYPES,
    Account,
    Customer,
    Options,
    Sender,
    ThreadType,
    position_of,
    whole_seats,
)
from ceosim.domain.state.enterprise_ids import EnterpriseIds
from ceosim.domain.state.roster import ENTERPRISES
from ceosim.domain.state.thread import add_message, open_thread
from ceosim.domain.state.world import World
from ceosim.engine.dice import Draws
from ceosim.engine.kernels.compiled import kernel
from ceosim.engine.kernels.records import Byte, Int32, Record, Rows


class Offer(Record):
    """The player's offer to one enterprise, with the hidden day of its answer."""

    origin: int
    customer_id: Int32
    thread_id: Int32
    thread_type: Byte
    turn: Int32
    seats: Int32
    options: Options
    reply_day: Int32
    lateness_penalty: float


class OffersSent(Event):
    """The player made offers to enterprises."""

    offers: Rows[Offer]

    def apply(self, world: World) -> None:
        _deliver(self.offers, world.roster.cohort(ENTERPRISES), world.accounts, world.business)


class ThreadsRejected(Event):
    """The player closed threads without a deal."""

    moves: Rows[Move]
    later_names: bool = False  # whether the tables name these departures as later rule sets do

    def apply(self, world: World) -> None:
        make_moves(world, self.moves)


class SendEnterpriseDeal(Action):
    """Offer each enterprise up to three options of plan and monthly price per seat. Free.

    `deals` is a list of `[customer_id, [[plan, price], ...]]`, or of
    `{"customer_id": ..., "offerings": [{"plan": ..., "price_per_seat": ...}]}`. Contracts last one month.
    The answer comes one or more days later: the account accepts, counters, or walks away, as it also does after too
    many messages. To take a counter, send it back as an offer. An offer to a subscriber with no open thread starts a
    renegotiation, which can lose the account. A thread left unanswered for 7 days dies, and answering more than a day
    late costs goodwill. Returns `results`, with `success` or `error` for each item; it is refused if all fail.
    """

    module = "enterprise"
    example = {"deals": [[312, [["A", 18], ["B", 32]]]]}

    deals: Any

    def decide(self, world: World) -> Decision:
        accounts, key = _Accounts(world), world.dice.key("reply delay", world.day)
        thread_ids, habits = count(world.business.last_thread_id + 1), world.scenario.enterprise
        pending = offers_pending(world)

        def offer_to(customer_id: int, options: Options) -> Offer:
            if not (found := accounts.find(customer_id)):
                raise BadDeal(_why_absent(world, customer_id))
            customer, account = found
            _require_players_turn(customer_id, pending)
            offer = Offer(customer.origin, customer_id, seats=whole_seats(customer.traits), options=options)
            if account.thread_id:
                offer.thread_id, offer.thread_type = account.thread_id, account.thread_type
                offer.turn = account.last_turn + 1
                if account.last_sender == Sender.CUSTOMER:
                    days_late = max(0, world.day - account.last_day - habits.grace_days)
                    offer.lateness_penalty = habits.lateness_per_day * days_late
            else:
                offer.thread_id, offer.thread_type = next(thread_ids), ThreadType.RENEGOTIATION
            temperament = account.temperament
            delay = Draws(key, customer.origin).normal(temperament.delay_mean_days, temperament.delay_sd_days)
            offer.reply_day = world.day + min(max(1, math.floor(delay + 0.5)), MAX_DAYS + 1)
            return offer

        strictly = world.scenario.switches.batches_are_all_or_nothing
        result, offers = handle_batch(self.deals, lambda deal: read_options(deal, strictly), offer_to, strictly)
        return Decision(result, [OffersSent(Offer.join(offers))])


class RejectEnterpriseDeal(Action):
    """Close each enterprise's open thread at once. Free.

    `deals` is a list of customer ids, or of `{"customer_id": ...}`. A lead is lost. An account that was threatening to
    leave does leave (under `original` rules it stays); any other keeps its subscription. Returns `results`, with
    `success` or `error` for each item; it is refused if all fail.
    """

    module = "enterprise"
    example = {"deals": [312]}

    deals: Any

    def decide(self, world: World) -> Decision:
        accounts, key = _Accounts(world), world.dice.key("rejection", world.day)
        switches, pending = world.scenario.switches, offers_pending(world)

        def reject(customer_id: int, _: None) -> Move:
            found = accounts.find(customer_id)
            if not found or not found[1].thread_id:
                raise BadDeal("no active thread")
            _require_players_turn(customer_id, pending)
            move = Move(kind=MoveKind.REJECTED, end_day=world.day)
            identify_parties(move, *found)
            move.leaves = move.thread_type == ThreadType.NEW_LEAD
            if move.thread_type == ThreadType.CHURN_PREVENTION and not world.scenario.quirks.rejected_accounts_stay:
                move.leaves = True
                if not switches.rejections_do_no_harm:
                    chance = Draws(key, move.origin).uniform()
                    move.reputation_harm = loss_harm(world.groups[move.group], chance, world.scenario)
            return move

        result, moves = handle_batch(self.deals, lambda _: None, reject, switches.batches_are_all_or_nothing)
        return Decision(result, [ThreadsRejected(Move.join(moves), switches.departures_use_later_names)])


class ListNegotiations(Reader):
    """List the live threads, with whose turn it is. Free.

    Returns `negotiations`, each with `customer_id`, `group_id`, `seats`, `thread_id`, `thread_type`,
    `last_message_day`, `turn` (`agent` or `customer`) and `deadline_day`: the last day on which you can answer, or
    null while you wait.
    """

    module = "enterprise"

    def read(self, world: World, past: Past) -> Data:
        last_day_to_answer = world.scenario.enterprise.timeout_days - 1
        live = np.flatnonzero(world.accounts["thread_id"])
        customers, accounts = world.roster.cohort(ENTERPRISES), world.accounts
        columns = (
            customers["customer_id"],
            customers["group"],
            customers["traits"]["seats"],
            accounts["thread_id"],
            accounts["thread_type"],
            accounts["last_day"],
            accounts["last_sender"] == Sender.AGENT.value,
        )
        negotiations = [
            {
                "customer_id": customer_id,
                "group_id": GROUPS[group],
                "seats": int(seats),
                "thread_id": thread_id,
                "thread_type": THREAD_TYPES[thread_type],
                "last_message_day": day,
                "turn": "customer" if answered else "agent",
                "deadline_day": None if answered else day + last_day_to_answer,
            }
            for customer_id, group, seats, thread_id, thread_type, day, answered in zip(
                *(column[live].tolist() for column in columns), strict=True
            )
        ]
        return {"negotiations": negotiations}


def offers_pending(world: World) -> set[int]:
    """The customers to whom the player can send nothing until they have answered. Only final offers bind so."""
    if not world.scenario.switches.offers_are_final:
        return set()
    waiting = (world.accounts["thread_id"] != 0) & (world.accounts["last_sender"] == Sender.AGENT.value)
    return set(world.roster.cohort(ENTERPRISES)["customer_id"][waiting].tolist())


class _Accounts:
    def __init__(self, world: World) -> None:
        self._enterprises, self._accounts = world.roster.cohort(ENTERPRISES), world.accounts
        self._rows = dict(zip(self._enterprises["customer_id"].tolist(), count(), strict=False))

    def find(self, customer_id: int) -> tuple[Customer, Account] | None:
        row = self._rows.get(customer_id)
        return None if row is None else (Customer.at(self._enterprises, row), Account.at(self._accounts, row))


def _require_players_turn(customer_id: int, pending: set[int]) -> None:
    if customer_id in pending:
        raise BadDeal("an offer is pending, and stands until the customer answers")


def _why_absent(world: World, customer_id: int) -> str:
    if not OBSERVER_ID <= customer_id <= world.business.last_customer_id:
        return "not found"
    return "no subscription" if customer_id in EnterpriseIds(world.enterprise_id_bounds) else "not enterprise"


@kernel
def _deliver(offers: Rows[Offer], enterprises: Rows[Customer], accounts: Rows[Account], business: Business) -> None:
    for offer in offers:
        row = position_of(enterprises, offer.customer_id)
        customer, account = enterprises[row], accounts[row]
        if account.thread_id == 0:
            open_thread(account, offer.thread_id, offer.thread_type, business)
        add_message(account, Sender.AGENT.value, business.day)
        account.offer, account.reply_day = offer.options, offer.reply_day
        customer.relationship = max(0.0, customer.relationship - offer.lateness_penalty)
