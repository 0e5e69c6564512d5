"""What a post-mortem holds. These are plain dicts, and money is in dollars."""

from typing import Literal, TypedDict

InvestmentKind = Literal["projects", "unfinished_projects", "development", "targeted_development"]
Figure = Literal["budget", "quality_floor", "usage", "market_size"]
Turn = Literal[
    "no_leads",
    "no_sign_ups",
    "first_sign_up",
    "cash_low",
    "ground_lost",
    "subscribers_peak",
    "decline",
    "last_departure",
    "cash_peak",
    "bankruptcy",
    "last_day",
]


class Loss(TypedDict):
    """The customers or leads of one group that were lost on one day for one cause."""

    day: int
    group: str
    cause: str
    count: int


class CauseTotal(TypedDict):
    """All that one cause lost over the run."""

    cause: str
    meaning: str
    departures: int
    lost_leads: int


class PlanMargin(TypedDict):
    """The bills of one group on one plan, less the compute that it used."""

    group: str
    plan: str
    revenue: float
    compute: float
    margin: float


class GroupMargin(TypedDict):
    """What a group brought in, less the costs that were its own."""

    group: str
    revenue: float
    ad_income: float
    compute: float
    acquisition: float  # advertising, and the cost of each lead
    development: float  # aimed at this group
    margin: float


class Investment(TypedDict):
    """One way of buying quality, with what it gained and what launches took of that."""

    kind: InvestmentKind
    group: str | None  # of targeted development
    cost: float
    gain: float
    copied: float
    net_gain: float


class Estimate(TypedDict):
    """One figure that a look at a group gave the player, against the truth."""

    day: int
    group: str
    source: Literal["start", "discovery", "study"]
    level: int
    figure: Figure
    said: float
    true_then: float
    true_at_end: float


class TurningPoint(TypedDict):
    """A day that mattered, told in words."""

    day: int
    kind: Turn
    text: str


class Why(TypedDict):
    """Why a run went as it did, up to `day`."""

    day: int
    turning_points: list[TurningPoint]
    causes: list[CauseTotal]
    departures: list[Loss]
    lost_leads: list[Loss]
    plan_margins: list[PlanMargin]
    group_margins: list[GroupMargin]
    investments: list[Investment]
    launched: float  # the sizes of all competitor launches together
    estimates: list[Estimate]
