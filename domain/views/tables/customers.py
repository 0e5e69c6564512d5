"""Customers, their subscriptions and their issues: narrow rows behind views, since there can be millions."""

import numpy as np

from ceosim.domain.customers.renewal import SubscribersReconsidered, Verdict
from ceosim.domain.enterprise.negotiation import EnterprisesMoved
from ceosim.domain.enterprise.threads import Move, MoveKind
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.leads.traits import Fate
from ceosim.domain.money.billing import BillsPaid
from ceosim.domain.names import GROUPS, IS_ENTERPRISE, MONTH_DAYS, OBSERVER_ID, PLANS, SOURCES
from ceosim.domain.service.issues import SupportWorked
from ceosim.domain.state.customer import ThreadType, origin_of
from ceosim.domain.views.tables.event_rows import DEPARTURES, MOVES, Departures, Moves, batches, ids_alike, leavers
from ceosim.domain.views.texts import personas
from ceosim.engine.sql.projection import Projector, on

_SOURCE = " ".join(f"WHEN {index} THEN '{name}'" for index, name in enumerate(SOURCES))
_TRAITS = ", ".join(f"$trait(origin, {index}) AS {name}" for index, name in enumerate(personas.Persona._fields))


def _describe(origin: int | None, profile: int) -> str | None:
    """A profile packs what a description tells: the seats, and then three bands of two bits each."""
    if origin is None:
        return None
    return personas.description(origin, profile >> 6, profile >> 4 & 3, profile >> 2 & 3, profile & 3)


def _trait(origin: int | None, index: int) -> str | None:
    return None if origin is None else personas.persona(origin)[index]


class Customers(Projector):
    """Texts are made only for the rows and columns that a query reads."""

    table = "customers"
    schema = f"""
        CREATE TABLE $customers (
            customer_id INTEGER PRIMARY KEY, group_id TEXT, created_day INTEGER, origin INTEGER, profile INTEGER,
            contract_start_day INTEGER);
        INSERT INTO $customers VALUES ({OBSERVER_ID}, 'S1', 0, NULL, 0, NULL);
        CREATE VIEW customers AS SELECT
            customer_id, iif(instr(group_id, 'E'), 'large', 'small') AS customer_type, group_id, created_day,
            {_TRAITS}, $description(origin, profile) AS persona_description,
            CASE WHEN origin IS NULL THEN 'market_observer@external' WHEN instr(group_id, 'E') THEN $email(origin) END
                AS email,
            contract_start_day, CASE (origin >> 32) % 8 {_SOURCE} END AS acquisition_source
        FROM $customers;
    """
    functions = {"trait": _trait, "description": _describe, "email": personas.email}
    choices = {"customer_type": ("small", "large"), "group_id": GROUPS, "acquisition_source": SOURCES}

    @on(LeadsArrived)
    def arrive(self, event: LeadsArrived) -> None:
        sql = "INSERT INTO $customers SELECT NULL, ?, ?, ? + place, value, NULL FROM each"
        for batch, _, leads in batches(event):  # ids have no gaps, and appending is quicker than naming them
            bands = batch.floor_band << 4 | leads["usage_band"] << 2 | leads["budget_band"]
            profiles = leads["seats"].astype(np.int64) << 6 | bands
            origin = origin_of(self.day, batch.group, batch.source, 0)
            self.execute_over(sql, profiles, GROUPS[batch.group], self.day, origin)

    @on(EnterprisesMoved)
    def sign(self, event: EnterprisesMoved) -> None:
        signed = event.moves["customer_id"][event.moves["kind"] == MoveKind.ACCEPTED]
        self.execute_over(
            "UPDATE $customers SET contract_start_day = ? WHERE customer_id IN (SELECT value FROM each)",
            signed,
            self.day,
        )


class Subscriptions(Projector):
    table = "subscriptions"
    schema = """
        CREATE TABLE $subscriptions (
            customer_id INTEGER PRIMARY KEY, status TEXT, plan TEXT, listed_price REAL, promotion REAL,
            seat_count INTEGER, first_billing_done INTEGER, start_day INTEGER, billing_day_mod30 INTEGER,
            subscription_id INTEGER, end_day INTEGER, contract_end_day INTEGER);
        CREATE VIEW subscriptions AS SELECT
            subscription_id, customer_id, plan, listed_price, promotion,
            CAST(max(0, listed_price - promotion) AS REAL) AS effective_price, start_day, end_day, status,
            billing_day_mod30, NULL AS pending_plan, NULL AS pending_price, seat_count,
            CAST(1 AS INTEGER) AS contract_months, contract_end_day, first_billing_done
        FROM $subscriptions;
    """
    choices = {"status": ("lead", "subscribed", "cancelled", "lost"), "plan": (*PLANS, "pending")}

    # An individual's value is twice the plan, plus 1 for one who subscribes, and who therefore pays today.
    _INDIVIDUALS = """INSERT INTO $subscriptions SELECT
        ? + place, iif(value & 1, 'subscribed', 'lost'), CASE value >> 1 WHEN 0 THEN 'A' WHEN 1 THEN 'B' ELSE 'C' END,
        CASE value >> 1 WHEN 0 THEN ? WHEN 1 THEN ? ELSE ? END, iif(value & 1, 0, ?), 1, value & 1, ?, ?, ? + place,
        NULL, NULL FROM each"""
    _ENTERPRISES = """INSERT INTO $subscriptions SELECT
        ? + (value >> 32), 'lead', 'pending', 0, 0, value & 0xFFFFFFFF, 0, ?, ?, ? + place, NULL, NULL FROM each"""

    _newest_leads = (0, 0)  # their day and first id

    @on(LeadsArrived)
    def arrive(self, event: LeadsArrived) -> None:
        self._newest_leads = self.day, event.first_id
        for batch, first_id, leads in batches(event):
            newest = self.execute("SELECT subscription_id FROM $subscriptions ORDER BY customer_id DESC LIMIT 1")
            dated = self.day, self.day % MONTH_DAYS, (newest.fetchone() or [0])[0] + 1
            if IS_ENTERPRISE[batch.group]:
                places = np.flatnonzero(leads["fate"] == Fate.NEGOTIATING)
                self.execute_over(self._ENTERPRISES, places << 32 | leads["seats"][places], first_id, *dated)
            else:
                choices = leads["plan"] << 1 | (leads["fate"] == Fate.SUBSCRIBED)
                self.execute_over(self._INDIVIDUALS, choices, first_id, *event.list_prices, batch.promotion, *dated)

    @on(BillsPaid)
    def bill(self, event: BillsPaid) -> None:
        sql = """UPDATE $subscriptions SET (listed_price, promotion, seat_count, first_billing_done) = (?3, ?4, ?5, 1)
            WHERE customer_id IN (SELECT value FROM each)
            AND (listed_price, promotion, seat_count, first_billing_done) != (?3, ?4, ?5, 1)"""
        bills, (day, first_id) = event.bills, self._newest_leads
        # Whoever subscribed today was entered with the first bill, as it is unless there is a promotion.
        known = (day == self.day) & (bills["customer_id"] >= first_id) & (bills["promotion"] == 0)
        for terms, ids in ids_alike(bills[~(known | bills["suspended"])], "listed_price", "promotion", "seats"):
            self.execute_over(sql, ids, *terms)

    @on(SubscribersReconsidered)
    def renew(self, event: SubscribersReconsidered) -> None:
        sql = (
            "UPDATE $subscriptions SET status = 'cancelled', end_day = ? WHERE customer_id IN (SELECT value FROM each)"
        )
        self.execute_over(sql, leavers(event), self.day)
        switches = event.renewals[event.renewals["verdict"] > Verdict.CANCELLED]
        for (plan,), ids in ids_alike(switches, "plan"):  # today's bill brings the price
            self.execute_over(
                "UPDATE $subscriptions SET plan = ? WHERE customer_id IN (SELECT value FROM each)", ids, PLANS[plan]
            )

    @on(*MOVES)
    def negotiate(self, event: Moves) -> None:
        for move in Move.each(event.moves):
            is_lead = move.thread_type == ThreadType.NEW_LEAD
            if move.kind == MoveKind.ACCEPTED:
                sql = """UPDATE $subscriptions SET status = 'subscribed', plan = ?, listed_price = ?, promotion = ?,
                    seat_count = ?, start_day = ?, contract_end_day = ? WHERE customer_id = ?"""
                terms = PLANS[move.plan], move.price, move.promotion, move.seats
                self.execute(sql, *terms, self.day, move.end_day, move.customer_id)
            elif move.leaves:
                sql = "UPDATE $subscriptions SET status = ?, end_day = ? WHERE customer_id = ?"
                self.execute(sql, "lost" if is_lead else "cancelled", move.end_day, move.customer_id)


class Issues(Projector):
    table = "issues"
    schema = """
        CREATE TABLE $issues (
            issue_id INTEGER PRIMARY KEY, customer_id INTEGER, group_id TEXT, open_day INTEGER, status TEXT,
            resolved_day INTEGER, resolution_type TEXT);
        CREATE INDEX $open_issues ON $issues (customer_id) WHERE status = 'open';
        CREATE TABLE $issues_today AS SELECT 0 AS day;
        CREATE VIEW issues AS SELECT
            issue_id, customer_id, group_id, open_day,
            CAST(coalesce(resolved_day, (SELECT day FROM $issues_today)) - open_day AS INTEGER)
                AS days_open,
            status, resolved_day, resolution_type
        FROM $issues;
    """
    choices = {"status": ("open", "resolved"), "resolution_type": ("ops_resolved", "customer_left"), "group_id": GROUPS}

    _GROUP = " ".join(f"WHEN {index} THEN '{name}'" for index, name in enumerate(GROUPS))
    _OPEN = (
        f"INSERT INTO $issues SELECT NULL, value >> 8, CASE value & 255 {_GROUP} END, ?, 'open', NULL, NULL FROM each"
    )
    _RESOLVE = """UPDATE $issues SET status = 'resolved', resolved_day = ?, resolution_type = ?
        WHERE status = 'open' AND customer_id IN (SELECT value FROM each)"""

    @on(SupportWorked)
    def work(self, event: SupportWorked) -> None:
        self.execute_over(self._RESOLVE, event.fixed["customer_id"], self.day, "ops_resolved")
        opened = event.opened["customer_id"].astype(np.int64) << 8 | event.opened["group"]
        self.execute_over(self._OPEN, np.sort(opened), self.day)

    @on(*DEPARTURES)
    def leave(self, event: Departures) -> None:
        self.execute_over(self._RESOLVE, leavers(event), self.day, "customer_left")

    def caught_up(self) -> None:
        self.execute("UPDATE $issues_today SET day = ?", self.head_day)
