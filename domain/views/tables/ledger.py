"""Every movement of cash."""

import apsw

from ceosim.domain.day.opening import RunStarted
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.money.ads import AdsShown
from ceosim.domain.money.billing import BillsPaid
from ceosim.domain.money.costs import CostsBooked
from ceosim.domain.names import GROUPS
from ceosim.domain.research.projects import ProjectStarted
from ceosim.domain.research.studies import MarketSearched, StudyStarted
from ceosim.domain.views.tables.shapes import SHAPES
from ceosim.engine.sql.projection import Projector, on
from ceosim.engine.sql.shape import View


class LedgerProjector(Projector):
    """Keeps `ledger`.

    A booking is a stretch of rows with one day and category, such as a day's bills. Only bookings are indexed, and
    CROSS JOIN makes SQLite filter and group them before it reads any row.

    A row about a customer stores only the id, and the view writes its note.
    """

    shape = SHAPES["ledger"]
    private_schema = """
        CREATE TABLE $ledger (@id PRIMARY KEY, cents INTEGER, about);
        CREATE TABLE $bookings (first_id INTEGER PRIMARY KEY, last_id INTEGER, @day, @category);
        CREATE INDEX $bookings_by_day ON $bookings (day);
        CREATE INDEX $bookings_by_category ON $bookings (category);
    """
    view = View(
        "$bookings CROSS JOIN $ledger ON id BETWEEN first_id AND last_id",
        {
            "amount": "CAST(cents / 100.0 AS REAL)",
            "note": """CASE category
                WHEN 'subscription_payment' THEN 'Subscription payment from customer ' || about
                WHEN 'lead_acquisition_cost' THEN 'Lead acquisition cost for customer ' || about
                ELSE about END""",
        },
    )

    def __init__(self, connection: apsw.Connection) -> None:
        super().__init__(connection)
        self._last_id: int | None = None
        self._bookings: list[tuple[int, int, int, str]] = []  # gathered, as are single rows, to be written together
        self._single_rows: list[tuple[int, str]] = []

    def _add_booking(self, category: str, row_count: int) -> None:
        """Give today and a category to the rows that come next."""
        if self._last_id is None:
            self._last_id = self.execute("SELECT ifnull(max(id), 0) FROM $ledger").fetchone()[0]
        if row_count:
            self._bookings.append((self._last_id + 1, self._last_id + row_count, self.day, category))
            self._last_id += row_count

    def _book(self, category: str, cents: int, note: str) -> None:
        self._add_booking(category, 1)
        self._single_rows.append((cents, note))

    def _write_single_rows(self) -> None:
        self.execute_each("INSERT INTO $ledger VALUES (NULL, ?, ?)", self._single_rows)
        self._single_rows = []

    def caught_up(self) -> None:
        self._write_single_rows()
        self.execute_each("INSERT INTO $bookings VALUES (?, ?, ?, ?)", self._bookings)
        self._bookings = []

    @on(RunStarted)
    def fund(self, event: RunStarted) -> None:
        self._book("initial_funding", event.cash_cents, "Opening cash")

    @on(LeadsArrived)
    def pay_for_leads(self, event: LeadsArrived) -> None:
        self._add_booking("lead_acquisition_cost", len(event.leads))
        self._write_single_rows()
        sql = "INSERT INTO $ledger SELECT NULL, :cents, :first_id + place FROM each"
        self.execute_over(sql, event.leads["fate"], cents=-event.cost_per_lead_cents, first_id=event.first_id)

    @on(BillsPaid)
    def collect(self, event: BillsPaid) -> None:
        paid = ~event.bills["suspended"]
        payments = {name: event.bills[name][paid] for name in ("amount_cents", "customer_id")}
        self._add_booking("subscription_payment", len(payments["customer_id"]))
        self._write_single_rows()
        self.execute_over("INSERT INTO $ledger SELECT NULL, amount_cents, customer_id FROM each", payments)

    @on(CostsBooked)
    def pay_costs(self, event: CostsBooked) -> None:
        self._book("capacity", -event.capacity, "Daily capacity cost")
        self._book("compute", -event.compute, "Compute costs")
        self._book("operations", -event.operations, "Daily operations spend")
        self._book("development", -event.development, "Daily development spend")
        if event.advertising:
            self._book("advertising", -event.advertising, "Targeted ad spend")
        if event.targeted_operations:
            self._book("operations", -event.targeted_operations, "Targeted ops spend")
        if event.targeted_development:
            self._book("development", -event.targeted_development, "Targeted dev spend")

    @on(AdsShown)
    def earn_from_ads(self, event: AdsShown) -> None:
        if event.income_cents:
            self._book("ad_revenue", event.income_cents, "In-app ad revenue")

    @on(MarketSearched)
    def pay_for_search(self, event: MarketSearched) -> None:
        outcome = "found nothing" if event.found_group is None else f"found {GROUPS[event.found_group]}"
        self._book("market_research", -event.cost_cents, f"Market research: {outcome}")

    @on(StudyStarted)
    def pay_for_study(self, event: StudyStarted) -> None:
        note = f"Study of {GROUPS[event.study.group]} at level {event.study.level}"
        self._book("group_research", -event.cost_cents, note)

    @on(ProjectStarted)
    def pay_for_project(self, event: ProjectStarted) -> None:
        self._book("research_project", -event.cost_cents, f"R&D project {event.project.project_id}: {event.name}")
