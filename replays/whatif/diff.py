"""Two runs side by side: where they part, and where the money went differently. It goes by their logs alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from msgspec import Struct

from ceosim.domain.controls.targeting import TargetingChanged
from ceosim.domain.day.closing import DayClosed
from ceosim.domain.day.opening import RunStarted
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.money.ads import AdsShown
from ceosim.domain.money.billing import BillsPaid
from ceosim.domain.money.costs import CostsBooked
from ceosim.domain.names import GROUPS
from ceosim.domain.play import Event
from ceosim.domain.research.projects import ProjectStarted
from ceosim.domain.research.studies import MarketSearched, StudyStarted
from ceosim.domain.service.usage import ServiceRan
from ceosim.domain.state.settings import Scoped, Settings, Target
from ceosim.domain.validation import whole_number
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.partings import Deeds, Parting, parting

_MONEY_EVENTS: frozenset[type[Event]] = frozenset(
    (
        RunStarted,
        BillsPaid,
        LeadsArrived,
        CostsBooked,
        AdsShown,
        MarketSearched,
        StudyStarted,
        ProjectStarted,
        ServiceRan,
        DayClosed,
        TargetingChanged,  # these say whose share a sum is
    )
)


class Gap(Struct, frozen=True):
    """In dollars, with costs below 0. No category stands for all of them; no group, for the company as a whole."""

    category: str | None
    group: str | None
    a: float
    b: float
    gap: float  # b less a


class Diff(Struct, frozen=True, kw_only=True):
    """Each list of gaps adds up to the gap in cash, and has the largest first."""

    format_version: int = 1
    a: str | None
    b: str | None
    day: int  # through which money is counted
    first_different_day: int | None  # the first that closed with different digests
    parting: Parting | None
    cash: Gap
    by_category: list[Gap]
    by_group: list[Gap]
    by_category_and_group: list[Gap]


def compare(a: Run, b: Run, day: int | None = None) -> Diff:
    """By default up to the last day that both have reached. A finished game has reached every day."""
    reached = min((run.day for run in (a, b) if not run.outcome), default=max(a.day, b.day))
    day = reached if day is None else whole_number("day", day, 0, reached)
    shared_days = range(min(day, a.day, b.day) + 1)
    differing = (each for each in shared_days if a.history.closing(each).digest != b.history.closing(each).digest)
    books = _books(a, day), _books(b, day)
    cash_a, cash_b = (sum(book.values()) for book in books)
    return Diff(
        a=str(a.folder) if a.folder else None,
        b=str(b.folder) if b.folder else None,
        day=day,
        first_different_day=next(differing, None),
        parting=parting(Deeds(a.history), Deeds(b.history), day),
        cash=Gap(None, None, cash_a / 100, cash_b / 100, (cash_b - cash_a) / 100),
        by_category=_gaps(books, categories=True, groups=False),
        by_group=_gaps(books, categories=False, groups=True),
        by_category_and_group=_gaps(books, categories=True, groups=True),
    )


Books = Counter[tuple[str, str | None]]  # cents, by the ledger's category and by group


def _gaps(books: tuple[Books, Books], *, categories: bool, groups: bool) -> list[Gap]:
    totals: dict[tuple[str | None, str | None], list[int]] = defaultdict(lambda: [0, 0])
    for side, book in enumerate(books):
        for (category, group), cents in book.items():
            totals[category if categories else None, group if groups else None][side] += cents
    gaps = [Gap(*key, a / 100, b / 100, (b - a) / 100) for key, (a, b) in totals.items() if a or b]
    return sorted(gaps, key=lambda gap: -abs(gap.gap))


def _books(run: Run, last_day: int) -> Books:
    """What the groups' shares leave of a category, rounding included, belongs to the company as a whole."""
    totals: Counter[str] = Counter()
    shares: dict[tuple[str, str], float] = defaultdict(float)
    settings = Settings()
    for day, event in run.history.events(_MONEY_EVENTS):
        if day > last_day:
            break
        if isinstance(event, TargetingChanged):
            settings.targeted[event.target] = event.setting
        totals.update(_booked_cents(event))
        for category, group, cents in _shares(event, settings):
            shares[category, group] += cents
    books: Books = Counter({(category, None): cents for category, cents in totals.items()})
    for (category, group), cents in shares.items():
        books[category, group] = round(cents)
        books[category, None] -= round(cents)
    return books


def _booked_cents(event: Event) -> dict[str, int]:
    match event:
        case RunStarted():
            return {"initial_funding": event.cash_cents}
        case BillsPaid():
            return {"subscription_payment": int(event.bills["amount_cents"].sum())}
        case LeadsArrived():
            return {"lead_acquisition_cost": -event.cost_per_lead_cents * len(event.leads)}
        case CostsBooked():
            return {
                "capacity": -event.capacity,
                "compute": -event.compute,
                "operations": -event.operations - event.targeted_operations,
                "development": -event.development - event.targeted_development,
                "advertising": -event.advertising,
            }
        case AdsShown():
            return {"ad_revenue": event.income_cents}
        case MarketSearched():
            return {"market_research": -event.cost_cents}
        case StudyStarted():
            return {"group_research": -event.cost_cents}
        case ProjectStarted():
            return {"research_project": -event.cost_cents}
    return {}


def _shares(event: Event, settings: Settings) -> Iterator[tuple[str, str, float]]:
    """The cents of a category that belong to a group."""

    def by_index(category: str, pairs: Iterable[tuple[int, float]], factor: float) -> Iterator[tuple[str, str, float]]:
        return ((category, GROUPS[group], amount * factor) for group, amount in pairs if amount)

    match event:
        case BillsPaid():
            paid = np.bincount(event.bills["group"], event.bills["amount_cents"])
            yield from by_index("subscription_payment", enumerate(paid.tolist()), 1)
        case LeadsArrived():
            counts = event.batches[["group", "count"]].tolist()
            yield from by_index("lead_acquisition_cost", counts, -event.cost_per_lead_cents)
        case ServiceRan():
            yield from by_index("compute", event.usage[["group", "compute_cost"]].tolist(), -100)
        case DayClosed():
            yield from by_index("ad_revenue", event.groups[["group", "ad_income"]].tolist(), 100)
        case StudyStarted():
            yield "group_research", GROUPS[event.study.group], -event.cost_cents
        case CostsBooked():
            for target, category in _TARGETED_CATEGORIES.items():
                yield from ((category, group, -100 * dollars) for group, dollars in _aimed(settings[target]))


_TARGETED_CATEGORIES: dict[Target, str] = {
    "targeted_ad_spend": "advertising",
    "targeted_dev_spend": "development",
    "targeted_ops_spend": "operations",
}


def _aimed(setting: Scoped) -> Iterator[tuple[str, float]]:
    yield from setting.by_group.items()
    for by_group in setting.by_channel_group.values():
        yield from by_group.items()
    for group, by_plan in setting.by_group_plan.items():
        yield group, sum(by_plan.values())
