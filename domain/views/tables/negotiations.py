"""Every message between the company and an enterprise."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.enterprise.negotiation import EnterprisesMoved, ThreadsLapsed
from ceosim.domain.enterprise.threads import Move, MoveKind
from ceosim.domain.enterprise.tools import Offer, OffersSent, ThreadsRejected
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.names import PLANS
from ceosim.domain.state.customer import THREAD_TYPES
from ceosim.domain.views.tables.shapes import SHAPES
from ceosim.domain.views.texts import messages
from ceosim.domain.views.texts.personas import email
from ceosim.engine.sql.projection import Projector, name_at, on

_PRICE = '{"price": %r}'
_OPTION = '{"plan": "%s", "price_per_seat": %r, "contract_months": 1}'
_CLOSE_REASONS: dict[int, str] = {
    MoveKind.ACCEPTED: "accepted",
    MoveKind.TIMED_OUT: "timed_out",
    MoveKind.WALKED_AWAY: "walked_away",
    MoveKind.EXPIRED: "lead_expired",
    MoveKind.MARKET_FULL: "market_full",
    MoveKind.DRIFTED_AWAY: "involuntary",
    MoveKind.SUPERSEDED: "superseded_by_retention",
}
_LATER_CLOSE_REASONS = _CLOSE_REASONS | {MoveKind.TIMED_OUT: "timeout", MoveKind.WALKED_AWAY: "timeout"}

_email = lru_cache(maxsize=4096)(email)  # a customer writes several times in a thread


class EnterpriseTurnsProjector(Projector):
    """Keeps `enterprise_turns`.

    When a thread ends, all its turns become `closed`, and those that ended it get a `close_reason`.
    """

    shape = SHAPES["enterprise_turns"]
    private_schema = """
        CREATE INDEX $turns_by_thread ON enterprise_turns (thread_id);
        CREATE INDEX $turns_by_customer ON enterprise_turns (customer_id);
    """

    @on(LeadsArrived)
    def arrive(self, event: LeadsArrived) -> None:
        if event.prospects is None:
            return
        ids = event.prospects["newcomer"]["customer_id"]
        seats = event.leads["seats"][ids - event.first_id]
        sql = """INSERT INTO enterprise_turns
            SELECT NULL, thread_id, customer_id, 'new_lead', 0, 'system', '', '{}', :day, '', seats, 0, '' FROM each"""
        rows = {"thread_id": event.prospects["thread_id"], "customer_id": ids, "seats": seats}
        self.execute_over(sql, rows, day=self.day)

    @on(OffersSent)
    def offer(self, event: OffersSent) -> None:
        options = (event.offers["options"][name].tolist() for name in ("count", "plans", "prices"))
        for offer, count, plans, prices in zip(Offer.each(event.offers), *options, strict=True):
            terms = zip(plans[:count], prices[:count], strict=True)
            offered = ", ".join([_OPTION % (PLANS[plan], price) for plan, price in terms])
            self._say(offer, offer.turn, "agent", "", f"[{offered}]")

    @on(ThreadsRejected)
    def reject(self, event: ThreadsRejected) -> None:
        sql = f"""INSERT INTO enterprise_turns SELECT
            NULL, thread_id, customer_id, {name_at("thread_type", THREAD_TYPES)}, turn, 'agent', '', '{{}}', :day, '',
            seats, 1, 'agent_rejected' FROM each"""
        self._close(event.moves["thread_id"])
        columns = "thread_id", "customer_id", "thread_type", "turn", "seats"
        self.execute_over(sql, {name: event.moves[name] for name in columns}, day=self.day)

    @on(EnterprisesMoved, ThreadsLapsed)
    def move(self, event: EnterprisesMoved | ThreadsLapsed) -> None:
        ended, unanswered = [], []
        reasons = _LATER_CLOSE_REASONS if event.later_names else _CLOSE_REASONS
        for move in Move.each(event.moves):
            kind, reason = move.kind, reasons.get(move.kind, "")
            if kind == MoveKind.OPENED:
                self._say(move, move.turn, "system", "")
                self._say(move, move.turn + 1, "customer", messages.opening(move, self.day))
            elif kind == MoveKind.COUNTERED:
                self._say(move, move.turn, "customer", messages.counter(move), _PRICE % move.price)
            elif kind in (MoveKind.ACCEPTED, MoveKind.MARKET_FULL):
                self._say(move, move.turn, "customer", messages.acceptance(move), _PRICE % move.price, reason)
                if kind == MoveKind.ACCEPTED:
                    self._say(move, move.turn + 1, "system", messages.closing_record(move), reason=reason)
            else:
                unanswered.append((reason, move.thread_id, move.turn - 1))
            if reason:
                ended.append(move.thread_id)
        sql = "UPDATE enterprise_turns SET close_reason = ? WHERE thread_id = ? AND turn_number = ?"
        self.execute_each(sql, unanswered)
        if ended:
            self._close(np.array(ended))

    def _close(self, thread_ids: NDArray[Any]) -> None:
        sql = "UPDATE enterprise_turns SET closed = 1 WHERE thread_id IN (SELECT value FROM each) AND NOT closed"
        self.execute_over(sql, thread_ids)

    def _say(self, about: Move | Offer, turn: int, sender: str, text: str, offer: str = "{}", reason: str = "") -> None:
        thread = about.thread_id, about.customer_id, THREAD_TYPES[about.thread_type]
        message = turn, sender, text, offer, self.day, _email(about.origin) if sender == "customer" else ""
        self.gather("INSERT INTO enterprise_turns", (None, *thread, *message, about.seats, reason != "", reason))
