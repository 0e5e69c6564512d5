"""What each customer holds, or weighed and left."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from ceosim.domain.customers.renewal import SubscribersReconsidered, Verdict
from ceosim.domain.enterprise.threads import Move, MoveKind
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.leads.counts import Batch
from ceosim.domain.leads.traits import Fate
from ceosim.domain.money.billing import BillsPaid
from ceosim.domain.names import IS_ENTERPRISE, MONTH_DAYS, PLANS
from ceosim.domain.state.customer import ThreadType
from ceosim.domain.views.tables.event_rows import MOVES, Moves, batches, ids_alike, leavers
from ceosim.domain.views.tables.shapes import SHAPES
from ceosim.engine.sql.projection import Projector, appending, on
from ceosim.engine.sql.shape import View


def _reduced(listed_price: float, asked: float) -> float | None:
    return None if asked == listed_price else max(0.0, asked)


def _stretches_alike(event: LeadsArrived) -> Iterator[tuple[tuple[Any, ...], slice]]:
    """The places of leads in a row who are all enterprises or not and see the same promotions, with those facts."""

    def facts(batch: Batch) -> tuple[Any, ...]:
        return (True,) if IS_ENTERPRISE[batch.group] else (False, batch.promotion, *batch.standing_promotions)

    for alike, stretch in groupby(batches(event), lambda pair: facts(pair[0])):
        places = [places for _, places in stretch]
        yield alike, slice(places[0].start, places[-1].stop)


@lru_cache(maxsize=64)
def _lead_terms(list_prices: tuple[float, ...], promotion: float, *standing_promotions: float) -> dict[str, Any]:
    """A lost lead's record shows the promotion for leads alone, but the price that it weighed."""
    terms: dict[str, Any] = {"promotion": promotion}
    for plan, price, standing in zip(PLANS, list_prices, standing_promotions, strict=True):
        terms |= {f"price_{plan}": price, f"weighed_{plan}": _reduced(price, price - standing - promotion)}
    return terms


# The columns of a new individual. `value` is the index of the plan, and 4 more for one who subscribes.
_INDIVIDUAL = {
    "status": "iif(value < 4, 'lost', 'subscribed')",
    "plan": "CASE value & 3 WHEN 0 THEN 'A' WHEN 1 THEN 'B' ELSE 'C' END",
    "listed_price": "CASE value & 3 WHEN 0 THEN :price_A WHEN 1 THEN :price_B ELSE :price_C END",
    "start_day": ":day",
    "billing_day_mod30": ":billing_day",
    "subscription_id": "place",
}
_PROMOTED = _INDIVIDUAL | {
    "reduced_price": "CASE value WHEN 0 THEN :weighed_A WHEN 1 THEN :weighed_B WHEN 2 THEN :weighed_C END",
    "promotion": "iif(value < 4, :promotion, 0)",
}
_ENTERPRISE = _INDIVIDUAL | {"status": "'lead'", "plan": "'pending'", "listed_price": 0}


class SubscriptionsProjector(Projector):
    """Keeps `subscriptions`.

    `reduced_price` is the effective price where anything comes off the listed one, and otherwise NULL. An individual
    who subscribes pays the first bill on the same day, so only an enterprise is ever `unbilled` without being lost.
    """

    shape = SHAPES["subscriptions"]
    private_schema = """
        CREATE TABLE $subscriptions (
            @status, @plan, @listed_price, @start_day, @billing_day_mod30, @subscription_id, reduced_price REAL,
            @promotion DEFAULT 0, @seat_count DEFAULT 1, unbilled DEFAULT 0, @end_day, @contract_end_day,
            @customer_id PRIMARY KEY);
    """
    view = View(
        "$subscriptions",
        {
            "effective_price": "CAST(coalesce(reduced_price, listed_price) AS REAL)",
            "first_billing_done": "CAST(NOT unbilled AND status != 'lost' AS INTEGER)",
            "pending_plan": "NULL",
            "pending_price": "NULL",
            "contract_months": "CAST(1 AS INTEGER)",
        },
    )

    _APPEND, _APPEND_PROMOTED = appending("$subscriptions", **_INDIVIDUAL), appending("$subscriptions", **_PROMOTED)
    _AFTER_GAP = appending("$subscriptions", **_PROMOTED, customer_id=":customer_id")
    _ENTERPRISES = appending("$subscriptions", **_ENTERPRISE, seat_count="seats", unbilled=1, customer_id="customer_id")
    _NEWEST = "SELECT customer_id, subscription_id FROM $subscriptions ORDER BY customer_id DESC LIMIT 1"

    _newest_leads = (0, 0)  # their day and first id
    _newest_row: tuple[int, int] | None = None  # its customer's id and its own

    @on(LeadsArrived)
    def arrive(self, event: LeadsArrived) -> None:
        self._newest_leads, leads = (self.day, event.first_id), event.leads
        last_customer_id, last_id = self._newest_row or self.execute(self._NEWEST).fetchone() or (0, 0)
        choices = leads["plan"] + np.uint8(4) * (leads["fate"] == Fate.SUBSCRIBED.value)
        days = {"day": self.day, "billing_day": self.day % MONTH_DAYS}
        for (is_enterprise, *promotions), places in _stretches_alike(event):
            first_id = event.first_id + places.start
            if is_enterprise:
                negotiating = np.flatnonzero(leads["fate"][places] == Fate.NEGOTIATING.value)
                if len(negotiating):
                    rows = {"customer_id": first_id + negotiating, "seats": leads["seats"][places][negotiating]}
                    self.execute_over(self._ENTERPRISES, rows, last_id + 1, **days)
                    last_customer_id, last_id = first_id + int(negotiating[-1]), last_id + len(negotiating)
            else:
                terms, chosen = _lead_terms(event.list_prices, *promotions) | days, choices[places]
                if first_id != last_customer_id + 1:  # ids count up from the last, so the first must be named
                    self.execute_over(self._AFTER_GAP, chosen[:1], last_id + 1, customer_id=first_id, **terms)
                    chosen, last_id = chosen[1:], last_id + 1
                sql = self._APPEND_PROMOTED if any(promotions) else self._APPEND
                self.execute_over(sql, chosen, last_id + 1, **terms)
                last_customer_id, last_id = event.first_id + places.stop - 1, last_id + len(chosen)
        self._newest_row = last_customer_id, last_id

    @on(BillsPaid)
    def bill(self, event: BillsPaid) -> None:
        columns = "(listed_price, reduced_price, promotion, seat_count, unbilled)"
        terms = "(:price, :reduced, :promotion, :seats, 0)"
        sql = f"""UPDATE $subscriptions SET {columns} = {terms}
            WHERE customer_id IN (SELECT value FROM each) AND {columns} IS NOT {terms}"""
        bills, (day, first_id) = event.bills, self._newest_leads
        # Whoever subscribed today was entered with the first bill, as it is unless there is a promotion.
        known = (day == self.day) & (bills["customer_id"] >= first_id) & (bills["promotion"] == 0)
        alike = ids_alike(bills, ~(known | bills["suspended"]), "listed_price", "cut_price", "promotion", "seats")
        for (price, cut_price, promotion, seats), ids in alike:
            reduced = _reduced(price, (cut_price or price) - promotion)
            self.execute_over(sql, ids, price=price, reduced=reduced, promotion=promotion, seats=seats)

    @on(SubscribersReconsidered)
    def renew(self, event: SubscribersReconsidered) -> None:
        sql = """UPDATE $subscriptions SET status = 'cancelled', end_day = :day
            WHERE customer_id IN (SELECT value FROM each)"""
        self.execute_over(sql, leavers(event), day=self.day)
        switched = event.renewals["verdict"] > Verdict.CANCELLED.value
        for (plan,), ids in ids_alike(event.renewals, switched, "plan"):  # today's bill brings the price
            self.execute_over(
                "UPDATE $subscriptions SET plan = :plan WHERE customer_id IN (SELECT value FROM each)",
                ids,
                plan=PLANS[plan],
            )

    @on(*MOVES)
    def negotiate(self, event: Moves) -> None:
        for move in Move.each(event.moves):
            is_lead = move.thread_type == ThreadType.NEW_LEAD
            if move.kind == MoveKind.ACCEPTED:
                sql = """UPDATE $subscriptions SET status = 'subscribed', plan = ?, listed_price = ?, reduced_price = ?,
                    promotion = ?, seat_count = ?, start_day = iif(status = 'lead', ?, start_day), contract_end_day = ?
                    WHERE customer_id = ?"""
                reduced = _reduced(move.price, move.price - move.promotion)
                terms = PLANS[move.plan], move.price, reduced, move.promotion, move.seats
                self.execute(sql, *terms, self.day, move.end_day, move.customer_id)
            elif move.leaves:
                sql = "UPDATE $subscriptions SET status = ?, end_day = ? WHERE customer_id = ?"
                self.execute(sql, "lost" if is_lead else "cancelled", move.end_day, move.customer_id)
