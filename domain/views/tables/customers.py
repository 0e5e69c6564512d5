"""Customers, their subscriptions and their issues: narrow rows behind views, since there can be millions."""

import numpy as np

from ceosim.domain.customers.renewal import SubscribersReconsidered, Verdict
from ceosim.domain.day.interventions import ScenarioChanged
from ceosim.domain.day.opening import RunStarted
from ceosim.domain.enterprise.negotiation import EnterprisesMoved
from ceosim.domain.enterprise.threads import Move, MoveKind
from ceosim.domain.enterprise.tools import ThreadsRejected
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.leads.traits import Fate
from ceosim.domain.money.billing import BillsPaid
from ceosim.domain.names import GROUPS, IS_ENTERPRISE, MONTH_DAYS, OBSERVER_ID, PLANS, SOURCES
from ceosim.domain.service.issues import SupportWorked
from ceosim.domain.state.customer import ThreadType, origin_of
from ceosim.domain.views.tables.event_rows import DEPARTURES, MOVES, Departures, Moves, batches, ids_alike, leavers
from ceosim.domain.views.tables.shapes import SHAPES
from ceosim.domain.views.texts import personas
from ceosim.domain.views.texts.context import is_switched_on
from ceosim.engine.sql.packing import Packing
from ceosim.engine.sql.projection import Projector, name_at, on
from ceosim.engine.sql.shape import View

_PROFILE = Packing(bare=1, seats=32, floor_band=2, usage_band=2, budget_band=2)  # what a description tells
_INDIVIDUAL = Packing(plan=2, subscribes=1)
_ENTERPRISE = Packing(place_in_batch=31, seats=32)
_ISSUE = Packing(customer_id=32, group_index=8)


def _describe(origin: int | None, profile: int) -> str | None:
    bare, *traits = _PROFILE.unpack(profile)
    return None if origin is None else personas.description(origin, *traits, bare=bool(bare))


def _trait(origin: int | None, index: int) -> str | None:
    return None if origin is None else personas.persona(origin)[index]


class CustomersProjector(Projector):
    """Keeps `customers`.

    Texts are made only for the rows and columns that a query reads.
    """

    shape = SHAPES["customers"]
    private_schema = f"""
        CREATE TABLE $customers (
            @customer_id PRIMARY KEY, @group_id, @created_day, origin INTEGER, profile INTEGER,
            @contract_start_day);
        INSERT INTO $customers VALUES ({OBSERVER_ID}, 'S1', 0, NULL, 0, NULL);
        CREATE TABLE $profiles AS SELECT 0 AS bare;
    """
    view = View(
        "$customers",
        {
            "customer_type": "iif(instr(group_id, 'E'), 'large', 'small')",
            **{name: f"$trait(origin, {index})" for index, name in enumerate(personas.Persona._fields)},
            "persona_description": "$description(origin, profile)",
            "email": """CASE WHEN origin IS NULL THEN 'market_observer@external'
                WHEN instr(group_id, 'E') THEN $email(origin) END""",
            "acquisition_source": name_at("(origin >> 32) % 8", SOURCES),
        },
    )
    functions = {"trait": _trait, "description": _describe, "email": personas.email}

    @on(RunStarted, ScenarioChanged)
    def note_switch(self, event: RunStarted | ScenarioChanged) -> None:
        self.execute("UPDATE $profiles SET bare = ?", is_switched_on("profiles_hide_traits", event))

    @on(LeadsArrived)
    def arrive(self, event: LeadsArrived) -> None:
        [(bare,)] = self.execute("SELECT bare FROM $profiles")
        sql = "INSERT INTO $customers SELECT NULL, :group_id, :day, :origin + place, value, NULL FROM each"
        for batch, _, leads in batches(event):  # ids have no gaps, and appending is quicker than naming them
            profiles = _PROFILE.pack(
                bare=bare,
                seats=leads["seats"],
                floor_band=batch.floor_band,
                usage_band=leads["usage_band"],
                budget_band=leads["budget_band"],
            )
            origin = origin_of(self.day, batch.group, batch.source, 0)
            self.execute_over(sql, profiles.numbers, group_id=GROUPS[batch.group], day=self.day, origin=origin)

    @on(EnterprisesMoved)
    def sign(self, event: EnterprisesMoved) -> None:
        signed = event.moves["customer_id"][event.moves["kind"] == MoveKind.ACCEPTED]
        self.execute_over(
            "UPDATE $customers SET contract_start_day = :day WHERE customer_id IN (SELECT value FROM each)",
            signed,
            day=self.day,
        )


class SubscriptionsProjector(Projector):
    """Keeps `subscriptions`.

    `cut_price` is the price that the promotion comes off, where that is not the listed one.
    """

    shape = SHAPES["subscriptions"]
    private_schema = """
        CREATE TABLE $subscriptions (
            @customer_id PRIMARY KEY, @status, @plan, @listed_price, @promotion,
            @seat_count, @first_billing_done, @start_day, @billing_day_mod30,
            @subscription_id, @end_day, @contract_end_day, cut_price REAL);
    """
    view = View(
        "$subscriptions",
        {
            "effective_price": "CAST(max(0, coalesce(cut_price, listed_price) - promotion) AS REAL)",
            "pending_plan": "NULL",
            "pending_price": "NULL",
            "contract_months": "CAST(1 AS INTEGER)",
        },
    )

    _ARRIVE = """INSERT INTO $subscriptions (
        customer_id, subscription_id, start_day, billing_day_mod30, status, plan,
        listed_price, promotion, seat_count, first_billing_done)"""
    # An individual who subscribes pays the first bill on the same day.
    _INDIVIDUALS = f"""{_ARRIVE} SELECT
        :first_id + place, :next_id + place, :day, :billing_day, iif(subscribes, 'subscribed', 'lost'),
        {name_at("plan", PLANS)}, CASE plan WHEN 0 THEN :price_a WHEN 1 THEN :price_b ELSE :price_c END,
        iif(subscribes, 0, :promotion), 1, subscribes FROM each"""
    _ENTERPRISES = f"""{_ARRIVE} SELECT
        :first_id + place_in_batch, :next_id + place, :day, :billing_day, 'lead', 'pending', 0, 0, seats, 0 FROM each"""

    # A lost lead's record shows the promotion for leads alone, but the price that it weighed.
    _WEIGHED = """UPDATE $subscriptions SET cut_price = listed_price - ?
        WHERE customer_id BETWEEN ? AND ? AND plan = ? AND status = 'lost'"""

    _newest_leads = (0, 0)  # their day and first id

    @on(LeadsArrived)
    def arrive(self, event: LeadsArrived) -> None:
        self._newest_leads = self.day, event.first_id
        price_a, price_b, price_c = event.list_prices
        for batch, first_id, leads in batches(event):
            newest = self.execute("SELECT subscription_id FROM $subscriptions ORDER BY customer_id DESC LIMIT 1")
            next_id = (newest.fetchone() or [0])[0] + 1
            common = {"first_id": first_id, "next_id": next_id, "day": self.day, "billing_day": self.day % MONTH_DAYS}
            if IS_ENTERPRISE[batch.group]:
                places = np.flatnonzero(leads["fate"] == Fate.NEGOTIATING)
                rows = _ENTERPRISE.pack(place_in_batch=places, seats=leads["seats"][places])
                self.execute_over(self._ENTERPRISES, rows, **common)
            else:
                rows = _INDIVIDUAL.pack(plan=leads["plan"], subscribes=leads["fate"] == Fate.SUBSCRIBED)
                self.execute_over(
                    self._INDIVIDUALS,
                    rows,
                    price_a=price_a,
                    price_b=price_b,
                    price_c=price_c,
                    promotion=batch.promotion,
                    **common,
                )
                for plan, promotion in zip(PLANS, batch.standing_promotions, strict=True):
                    if promotion:
                        self.execute(self._WEIGHED, promotion, first_id, first_id + batch.count - 1, plan)

    @on(BillsPaid)
    def bill(self, event: BillsPaid) -> None:
        columns = "(listed_price, cut_price, promotion, seat_count, first_billing_done)"
        terms = "(:price, nullif(:cut_price, 0), :promotion, :seats, 1)"
        sql = f"""UPDATE $subscriptions SET {columns} = {terms}
            WHERE customer_id IN (SELECT value FROM each) AND {columns} IS NOT {terms}"""
        bills, (day, first_id) = event.bills, self._newest_leads
        # Whoever subscribed today was entered with the first bill, as it is unless there is a promotion.
        known = (day == self.day) & (bills["customer_id"] >= first_id) & (bills["promotion"] == 0)
        unknown = bills[~(known | bills["suspended"])]
        alike = ids_alike(unknown, "listed_price", "cut_price", "promotion", "seats")
        for (price, cut_price, promotion, seats), ids in alike:
            self.execute_over(sql, ids, price=price, cut_price=cut_price, promotion=promotion, seats=seats)

    @on(SubscribersReconsidered)
    def renew(self, event: SubscribersReconsidered) -> None:
        sql = """UPDATE $subscriptions SET status = 'cancelled', end_day = :day
            WHERE customer_id IN (SELECT value FROM each)"""
        self.execute_over(sql, leavers(event), day=self.day)
        switches = event.renewals[event.renewals["verdict"] > Verdict.CANCELLED]
        for (plan,), ids in ids_alike(switches, "plan"):  # today's bill brings the price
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
                sql = """UPDATE $subscriptions SET status = 'subscribed', plan = ?, listed_price = ?, promotion = ?,
                    seat_count = ?, start_day = iif(status = 'lead', ?, start_day), contract_end_day = ?
                    WHERE customer_id = ?"""
                terms = PLANS[move.plan], move.price, move.promotion, move.seats
                self.execute(sql, *terms, self.day, move.end_day, move.customer_id)
            elif move.leaves:
                sql = "UPDATE $subscriptions SET status = ?, end_day = ? WHERE customer_id = ?"
                self.execute(sql, "lost" if is_lead else "cancelled", move.end_day, move.customer_id)


class IssuesProjector(Projector):
    """Keeps `issues`."""

    shape = SHAPES["issues"]
    private_schema = """
        CREATE TABLE $issues (
            @issue_id PRIMARY KEY, @customer_id, @group_id, @open_day, @status,
            @resolved_day, @resolution_type);
        CREATE INDEX $open_issues ON $issues (customer_id) WHERE status = 'open';
        CREATE TABLE $rejected (@customer_id PRIMARY KEY, last_day INTEGER);
        CREATE TABLE $issues_today AS SELECT 0 AS day;
    """
    view = View(
        "$issues", {"days_open": "CAST(coalesce(resolved_day, (SELECT day FROM $issues_today)) - open_day AS INTEGER)"}
    )

    _OPEN = f"""INSERT INTO $issues (customer_id, group_id, open_day, status)
        SELECT customer_id, {name_at("group_index", GROUPS)}, :day, 'open' FROM each"""
    _RESOLVE = """UPDATE $issues SET status = 'resolved', resolved_day = :day, resolution_type = :resolution
        WHERE status = 'open' AND customer_id IN (SELECT value FROM each)"""
    _RESOLVE_REJECTED = """UPDATE $issues SET status = 'resolved', resolution_type = 'subscription_ended',
        resolved_day = (SELECT last_day FROM $rejected WHERE customer_id = $issues.customer_id)
        WHERE status = 'open' AND customer_id IN (SELECT customer_id FROM $rejected WHERE last_day <= ?)"""

    @on(SupportWorked)
    def work(self, event: SupportWorked) -> None:
        self.execute_over(self._RESOLVE, event.fixed["customer_id"], day=self.day, resolution="ops_resolved")
        opened = _ISSUE.pack(customer_id=event.opened["customer_id"], group_index=event.opened["group"])
        opened.numbers.sort()  # issues are numbered in the order of their customers
        self.execute_over(self._OPEN, opened, day=self.day)

    @on(*DEPARTURES)
    def leave(self, event: Departures) -> None:
        if event.later_names and isinstance(event, ThreadsRejected):  # these issues close with the next day's others
            self.execute_over("INSERT INTO $rejected SELECT value, :day + 1 FROM each", leavers(event), day=self.day)
        else:
            resolution = "subscription_ended" if event.later_names else "customer_left"
            self.execute_over(self._RESOLVE, leavers(event), day=self.day, resolution=resolution)

    def caught_up(self) -> None:
        self.execute(self._RESOLVE_REJECTED, self.head_day)
        self.execute("DELETE FROM $rejected WHERE last_day <= ?", self.head_day)
        self.execute("UPDATE $issues_today SET day = ?", self.head_day)
