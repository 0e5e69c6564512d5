"""One customer's part in the events that hold many."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ceosim.domain.command import Data
from ceosim.domain.controls.targeting import TargetingChanged
from ceosim.domain.customers.renewal import SubscribersReconsidered, Verdict
from ceosim.domain.enterprise.negotiation import EnterprisesMoved, ThreadsLapsed
from ceosim.domain.enterprise.threads import MoveKind
from ceosim.domain.enterprise.tools import OffersSent, ThreadsRejected
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.leads.traits import Fate
from ceosim.domain.money.ads import AdsShown
from ceosim.domain.money.billing import BillsPaid
from ceosim.domain.names import GROUPS, IS_ENTERPRISE, NETWORK, PLANS, SOURCES
from ceosim.domain.play import Event
from ceosim.domain.service.issues import SupportWorked
from ceosim.domain.social.posts import PostsPublished
from ceosim.domain.state.customer import ThreadType
from ceosim.replays.output.money import dollars_and_cents
from ceosim.replays.reading.sentences import post_fields, words

ABOUT_CUSTOMERS: frozenset[type[Event]] = frozenset(
    {
        LeadsArrived,
        BillsPaid,
        SupportWorked,
        SubscribersReconsidered,
        AdsShown,
        PostsPublished,
        OffersSent,
        EnterprisesMoved,
        ThreadsLapsed,
        ThreadsRejected,
        TargetingChanged,
    }
)

Line = tuple[str, Data]  # a sentence, and the fields behind it


def part_in(event: Event, customer: int) -> Iterator[Line]:
    """What an event says of one customer."""
    match event:
        case LeadsArrived() if 0 <= customer - event.first_id < len(event.leads):
            yield from _arrival(event, customer)
        case BillsPaid():
            yield from ((_bill(row), row) for row in _own(event.bills, customer))
        case SupportWorked():
            yield from (("Had the issue fixed.", row) for row in _own(event.fixed, customer))
            yield from (("Raised a support issue.", row) for row in _own(event.opened, customer))
        case SubscribersReconsidered():
            yield from ((_renewal(row), row) for row in _own(event.renewals, customer))
        case OffersSent():
            yield from ((_offer(row), row) for row in _own(event.offers, customer))
        case EnterprisesMoved() | ThreadsLapsed() | ThreadsRejected():
            yield from ((_move(row), row) for row in _own(event.moves, customer))
        case AdsShown():
            for row in _own(event.new_rates, customer):
                yield (
                    f"Now sees ads at strength {row['strength']:g}, worth {dollars_and_cents(row['income'])} a day.",
                    row,
                )
        case PostsPublished():
            for post_id, post in enumerate(event.posts, event.first_id):
                if post.author_id == customer:
                    yield f"Wrote post {post_id}: {post.sentiment}, subject {post.subject}.", post_fields(post)
        case TargetingChanged() if (amount := event.setting.by_customer.get(str(customer))) is not None:
            yield f"Was given a {event.target} of {amount:g}.", {"target": event.target, "amount": amount}


def _arrival(event: LeadsArrived, customer: int) -> Iterator[Line]:
    place = customer - event.first_id
    batch = _fields(event.batches[int(np.searchsorted(event.batches["count"].cumsum(), place, side="right"))])
    lead = _fields(event.leads[place])
    way = "by word of mouth" if batch["source"] == NETWORK else f"through {SOURCES[batch['source']]}"
    seats = f", with {lead['seats']:,} seats" if IS_ENTERPRISE[batch["group"]] else ""
    yield f"Arrived as a lead in {GROUPS[batch['group']]} {way}{seats}.", {"lead": lead, "batch": batch}

    plan = f"plan {PLANS[lead['plan']]} at {dollars_and_cents(event.list_prices[lead['plan']])}"
    if standing := batch["standing_promotions"][lead["plan"]]:
        plan += f" with {dollars_and_cents(standing)} off every bill" + ("," if batch["promotion"] else "")
    plan += f" less {dollars_and_cents(batch['promotion'])} on the first bill" if batch["promotion"] else ""
    outcome = {
        Fate.LOST: f"Weighed {plan}, and did not subscribe.",
        Fate.SUBSCRIBED: f"Subscribed to {plan}.",
        Fate.NEGOTIATING: "Asked for an offer.",
        Fate.UNQUALIFIED: "Left at once: no plan was good enough, even for free.",
    }[lead["fate"]]
    stayers: Any = event.subscribers
    if lead["fate"] == Fate.NEGOTIATING and event.prospects is not None:
        stayers = event.prospects["newcomer"]
    traits: Data = next((row["traits"] for row in _own(stayers, customer)), {})
    if traits:
        outcome += (
            f" Hidden: a budget of {dollars_and_cents(traits['budget'])},"
            f" a quality floor of {traits['quality_floor']:.2f},"
            f" and an appetite of {traits['appetite']:,.0f} units a day."
        )
    yield outcome, {"traits": traits}


def _bill(bill: Data) -> str:
    if bill["suspended"]:
        return "Was not billed, while threatening to leave."
    seats = f" for {bill['seats']:,} seats" if IS_ENTERPRISE[bill["group"]] else ""
    promotion = f", after a promotion of {dollars_and_cents(bill['promotion'])} a seat" if bill["promotion"] else ""
    return f"Paid {dollars_and_cents(bill['amount_cents'] / 100)}{seats}{promotion}."


def _renewal(renewal: Data) -> str:
    mood = f"Satisfaction was {renewal['satisfaction']:.2f}."
    match verdict := Verdict(renewal["verdict"]):
        case Verdict.DRIFTED_AWAY:
            return f"Cancelled, for reasons that no offer would have changed. {mood}"
        case Verdict.CANCELLED:
            return f"Cancelled: no plan was worth its price. {mood}"
    return f"{words(verdict).capitalize()} to plan {PLANS[renewal['plan']]} at {dollars_and_cents(renewal['price'])}."


def _offer(offer: Data) -> str:
    options = offer["options"]
    pairs = zip(options["plans"][: options["count"]], options["prices"], strict=False)
    offers = " or ".join(f"plan {PLANS[plan]} at {dollars_and_cents(price)}" for plan, price in pairs)
    return f"Was offered {offers} a seat."


def _move(move: Data) -> str:
    terms = f"plan {PLANS[move['plan']]} at {dollars_and_cents(move['price'])} a seat"
    if move["kind"] == MoveKind.OPENED:
        return f"Opened a {words(ThreadType(move['thread_type']))} thread."
    deed = {
        MoveKind.COUNTERED: f"Countered with {terms}.",
        MoveKind.ACCEPTED: f"Accepted {terms}.",
        MoveKind.REJECTED: "Was turned down.",
        MoveKind.TIMED_OUT: "Gave up waiting for an answer.",
        MoveKind.WALKED_AWAY: "Walked away from the talks.",
        MoveKind.EXPIRED: "Had still not signed when its time ran out.",
        MoveKind.MARKET_FULL: f"Accepted {terms}, but the market was full.",
        MoveKind.DRIFTED_AWAY: "Cancelled, for reasons that no offer would have changed.",
        MoveKind.SUPERSEDED: "Dropped the talks about other terms.",
    }[move["kind"]]
    ending = " The lead was lost." if move["thread_type"] == ThreadType.NEW_LEAD else " The subscription ended."
    return deed + (ending if move["leaves"] else "")


def _own(rows: Any, customer: int) -> list[Data]:
    return [_fields(row) for row in rows[rows["customer_id"] == customer]]


def _fields(row: Any) -> Data:
    return {name: _fields(row[name]) if row[name].dtype.names else row[name].tolist() for name in row.dtype.names}
