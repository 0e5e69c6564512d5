"""A run's figures by day, for the company and for each group."""

from collections import defaultdict
from typing import cast

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.command import Data
from ceosim.domain.controls.plans import ConfigChanged
from ceosim.domain.day.closing import DayClosed, GroupDay
from ceosim.domain.day.opening import RunStarted
from ceosim.domain.enterprise.tools import ThreadsRejected
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.money.ads import AdsShown
from ceosim.domain.money.billing import BillsPaid
from ceosim.domain.money.costs import CostsBooked
from ceosim.domain.names import GROUP_COUNT, GROUPS, PLANS
from ceosim.domain.play import Event
from ceosim.domain.research.projects import ProjectStarted
from ceosim.domain.research.studies import MarketSearched, StudyStarted
from ceosim.domain.service.usage import ServiceRan
from ceosim.domain.state.customer import ThreadType
from ceosim.domain.state.settings import Config
from ceosim.replays.run.history import History

INCOME = ("subscription_payment", "ad_revenue")
COSTS = (
    "compute",
    "capacity",
    "operations",
    "development",
    "advertising",
    "lead_acquisition_cost",
    "research_project",
    "market_research",
    "group_research",
)
_STOCKS = ("subscribers", "seats", "mrr", "open_issues")
_FLOWS = ("leads", "sign_ups", "cancellations", "lost_accounts", "upgrades", "downgrades")
_SERVICE = ("usage_units", "capacity_units", "downtime_minutes")
_PURCHASES: dict[type[Event], str] = {
    ProjectStarted: "research_project",
    MarketSearched: "market_research",
    StudyStarted: "group_research",
}
_READ: frozenset[type[Event]] = frozenset(
    {
        RunStarted,
        DayClosed,
        ConfigChanged,
        ServiceRan,
        BillsPaid,
        AdsShown,
        CostsBooked,
        LeadsArrived,
        ThreadsRejected,
        *_PURCHASES,
    }
)

Column = NDArray[np.float64]


class Series:
    """Arrays are indexed by day. Money is booked as in the ledger, so a day's cash is after that day's purchases.

    An account that the player rejects is lost on that day, as the tables have it, and leaves the next day's stocks.
    """

    def __init__(self, history: History) -> None:
        days = self.days = history.log.head.day + 1
        self.groups = np.zeros((days, GROUP_COUNT), GroupDay.dtype())
        self.known = np.zeros((days, GROUP_COUNT), bool)
        self.prices = np.full((days, len(PLANS)), Config().prices)  # in force on the day
        self.model_tiers = np.full((days, len(PLANS)), Config().model_tiers)
        self.service = np.zeros((days, len(_SERVICE)), np.int64)
        self._cents: dict[str, NDArray[np.int64]] = defaultdict(lambda: np.zeros(days, np.int64))
        for day, event in history.events(_READ):
            self._note(day, event)

    @property
    def cash(self) -> Column:
        return cast(Column, sum(self._cents.values(), np.int64(0)).cumsum() / 100)

    def booked(self, *categories: str) -> Column:
        """Dollars in these ledger categories. Costs are below 0."""
        return cast(Column, sum(self._cents[category] for category in categories) / 100)

    def by_group(self, name: str) -> Column:
        return np.array((self.groups["flows"] if name in _FLOWS else self.groups)[name], np.float64)

    def total(self, name: str) -> Column:
        return cast(Column, self.by_group(name).sum(axis=1))

    def company_rows(self) -> list[Data]:
        columns = {
            "day": np.arange(self.days),
            "cash": self.cash,
            **{name: _shown(name, self.total(name)) for name in (*_STOCKS, *_FLOWS)},
            **{category: self.booked(category) for category in ("initial_funding", *INCOME, *COSTS)},
            **dict(zip(_SERVICE, self.service.T, strict=True)),
            **{f"price_{plan}": prices for plan, prices in zip(PLANS, self.prices.T, strict=True)},
        }
        return _rows(columns)

    def group_rows(self) -> list[Data]:
        """Of the groups that the player knew of."""
        days, groups = self.known.nonzero()
        columns = {name: _shown(name, self.by_group(name)[self.known]) for name in (*_STOCKS, *_FLOWS)}
        return _rows({"day": days, "group": np.array(GROUPS)[groups], **columns})

    def _note(self, day: int, event: Event) -> None:
        cents = self._cents
        match event:
            case DayClosed():
                self.groups[day, event.groups["group"]] = event.groups
                self.known[day, event.groups["group"]] = True
            case ThreadsRejected(moves=moves):  # after the day has closed, so its totals lack them
                lost = moves[moves["leaves"] & (moves["thread_type"] != ThreadType.NEW_LEAD)]
                np.add.at(self.groups["flows"]["lost_accounts"][day], lost["group"], 1)
            case ConfigChanged(config=config):
                self.prices[day + 1 :], self.model_tiers[day + 1 :] = config.prices, config.model_tiers
            case ServiceRan():
                self.service[day] = event.total_units, event.capacity_units, event.downtime_minutes
            case RunStarted():
                cents["initial_funding"][day] += event.cash_cents
            case BillsPaid():
                cents["subscription_payment"][day] += event.bills["amount_cents"].sum()
            case AdsShown():
                cents["ad_revenue"][day] += event.income_cents
            case LeadsArrived():
                cents["lead_acquisition_cost"][day] -= event.cost_per_lead_cents * len(event.leads)
            case CostsBooked():
                for name in event.__struct_fields__:
                    cents[name.removeprefix("targeted_")][day] -= getattr(event, name)
            case ProjectStarted() | MarketSearched() | StudyStarted():
                cents[_PURCHASES[type(event)]][day] -= event.cost_cents


def _shown(name: str, values: Column) -> NDArray[np.generic]:
    return values.round(2) if name == "mrr" else values.astype(np.int64)


def _rows(columns: Data) -> list[Data]:
    cells = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in cells]
