"""Every message between the company and an enterprise."""

import json

from ceosim.domain.enterprise.threads import Move, MoveKind
from ceosim.domain.enterprise.tools import Offer, OffersSent
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.names import PLANS
from ceosim.domain.state.customer import THREAD_TYPES
from ceosim.domain.tables.reading import MOVES, Moves
from ceosim.domain.texts import messages
from ceosim.domain.texts.personas import email
from ceosim.engine.projection import Projector, on

_CLOSE_REASONS: dict[int, str] = {
    MoveKind.ACCEPTED: "accepted",
    MoveKind.REJECTED: "agent_rejected",
    MoveKind.TIMED_OUT: "timed_out",
    MoveKind.WALKED_AWAY: "walked_away",
}


class EnterpriseTurns(Projector):
    """When a thread ends, all its turns become `closed`, and those that ended it get a `close_reason`."""

    table = "enterprise_turns"
    schema = """
        CREATE TABLE enterprise_turns (
            message_id INTEGER PRIMARY KEY, thread_id INTEGER, customer_id INTEGER, thread_type TEXT,
            turn_number INTEGER, sender TEXT, message_text TEXT, offer_json TEXT, day INTEGER, email TEXT,
            seat_count INTEGER, closed INTEGER, close_reason TEXT);
        CREATE INDEX $turns_by_thread ON enterprise_turns (thread_id);
        CREATE INDEX $turns_by_customer ON enterprise_turns (customer_id);
    """
    choices = {
        "thread_type": THREAD_TYPES,
        "sender": ("customer", "agent", "system"),
        "close_reason": ("", *_CLOSE_REASONS.values()),
    }

    @on(LeadsArrived)
    def arrive(self, event: LeadsArrived) -> None:
        if event.prospects is None:
            return
        ids = event.prospects["newcomer"]["customer_id"]
        columns = event.prospects["thread_id"], ids, event.leads["seats"][ids - event.first_id]
        for thread_id, customer_id, seats in zip(*(column.tolist() for column in columns), strict=True):
            self.add(None, thread_id, customer_id, "new_lead", 0, "system", "", "{}", self.day, "", seats, 0, "")

    @on(OffersSent)
    def offer(self, event: OffersSent) -> None:
        for offer in Offer.each(event.offers):
            options = zip(offer.options.plans[: offer.options.count], offer.options.prices, strict=False)
            offered = [{"plan": PLANS[plan], "price_per_seat": price, "contract_months": 1} for plan, price in options]
            self._say(offer, offer.turn, "agent", "", json.dumps(offered))

    @on(*MOVES)
    def move(self, event: Moves) -> None:
        for move in Move.each(event.moves):
            reason, priced = _CLOSE_REASONS.get(move.kind, ""), f'{{"price": {move.price}}}'
            if move.kind == MoveKind.OPENED:
                self._say(move, move.turn, "system", "")
                self._say(move, move.turn + 1, "customer", messages.opening(move, self.day))
            elif move.kind == MoveKind.COUNTERED:
                self._say(move, move.turn, "customer", messages.counter(move), priced)
            elif move.kind == MoveKind.ACCEPTED:
                self._say(move, move.turn, "customer", messages.acceptance(move), priced, reason)
                self._say(move, move.turn + 1, "system", messages.closing_record(move), reason=reason)
            elif move.kind == MoveKind.REJECTED:
                self._say(move, move.turn, "agent", "", reason=reason)
            else:
                sql = "UPDATE enterprise_turns SET close_reason = ? WHERE thread_id = ? AND turn_number = ?"
                self.execute(sql, reason, move.thread_id, move.turn - 1)
            if reason:
                self.execute("UPDATE enterprise_turns SET closed = 1 WHERE thread_id = ?", move.thread_id)

    def _say(self, about: Move | Offer, turn: int, sender: str, text: str, offer: str = "{}", reason: str = "") -> None:
        thread = about.thread_id, about.customer_id, THREAD_TYPES[about.thread_type]
        address = email(about.origin) if sender == "customer" else ""
        self.add(None, *thread, turn, sender, text, offer, self.day, address, about.seats, 0, reason)
