"""Every movement of cash."""

from ceosim.domain.day.opening import RunStarted
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.money.ads import AdsShown
from ceosim.domain.money.billing import BillsPaid
from ceosim.domain.money.costs import CostsBooked
from ceosim.domain.names import GROUPS
from ceosim.domain.research.projects import ProjectStarted
from ceosim.domain.research.studies import MarketSearched, StudyStarted
from ceosim.domain.views.tables.shapes import SHAPES
from ceosim.engine.sql.projection import Projector, appending, name_at, on
from ceosim.engine.sql.shape import View

_CATEGORIES = SHAPES["ledger"].choices["category"]
_PAYMENT, _LEAD_FEE = map(_CATEGORIES.index, ("subscription_payment", "lead_acquisition_cost"))


class LedgerProjector(Projector):
    """Keeps `ledger`.

    A row stores its category as a number. One about a customer stores only the id, and the view writes its note.
    """

    shape = SHAPES["ledger"]
    private_schema = """
        CREATE TABLE $ledger (@day, category_index INTEGER, cents INTEGER, about, @id PRIMARY KEY);
        CREATE INDEX $ledger_by_day ON $ledger (day);
    """
    view = View(
        "$ledger",
        {
            "category": f"CAST({name_at('category_index', _CATEGORIES)} AS TEXT)",
            "amount": "CAST(cents / 100.0 AS REAL)",
            "note": f"""CASE category_index
                WHEN {_PAYMENT} THEN 'Subscription payment from customer ' || about
                WHEN {_LEAD_FEE} THEN 'Lead acquisition cost for customer ' || about
                ELSE about END""",
        },
    )

    _PAY_FOR_LEADS = appending("$ledger", day=":day", category_index=_LEAD_FEE, cents=":cents", about="place")
    _COLLECT = appending("$ledger", day=":day", category_index=_PAYMENT, cents="amount_cents", about="customer_id")

    def _book(self, category: str, cents: int, note: str) -> None:
        self.gather("INSERT INTO $ledger", (self.day, _CATEGORIES.index(category), cents, note, None))

    @on(RunStarted)
    def fund(self, event: RunStarted) -> None:
        self._book("initial_funding", event.cash_cents, "Opening cash")

    @on(LeadsArrived)
    def pay_for_leads(self, event: LeadsArrived) -> None:
        fee = -event.cost_per_lead_cents
        self.execute_over(self._PAY_FOR_LEADS, event.leads["fate"], event.first_id, day=self.day, cents=fee)

    @on(BillsPaid)
    def collect(self, event: BillsPaid) -> None:
        paid = ~event.bills["suspended"]
        payments = {name: event.bills[name][paid] for name in ("amount_cents", "customer_id")}
        self.execute_over(self._COLLECT, payments, day=self.day)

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
