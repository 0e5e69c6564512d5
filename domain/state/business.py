"""The numbers that describe the company and each group."""

from typing import Annotated

from ceosim.domain.names import CHANNEL_COUNT, GROUP_COUNT, PLAN_COUNT
from ceosim.engine.kernels.records import Int32, Record

HISTORY_DAYS = 32


class Outlook(Record):
    """Where the product and a group's expectations stand."""

    quality: float  # base, shared and targeted together, before the model tier's factor
    quality_shift: float
    budget_shift: float


class Flows(Record):
    """What happened in a group on one day."""

    leads: Int32
    qualified_leads: Int32  # enterprises that were given a thread
    sign_ups: Int32
    signed_seats: int
    cancellations: Int32  # of individuals
    upgrades: Int32
    downgrades: Int32
    lost_accounts: Int32
    qualified_seats: int
    customer_messages: Int32


class Survey(Record):
    """What the latest look at a group found. Insights add noise to it."""

    level: int  # 0 while undiscovered
    count: int
    noise_key: int
    budget: float
    quality_floor: float
    market_size: float


class Group(Record):
    """The totals and hidden standing of one customer group."""

    morning: Outlook  # customers feel changes from the next day
    morning_subscribers: int
    subscribers: int
    seats: int
    mrr_cents: int
    negotiating_leads: int
    open_issues: int
    happiness: float  # the sums of today's satisfaction above 0, and below it
    unhappiness: float
    ad_income: float  # today's
    reputation: float
    quality_bonus: float
    uncopied_gain: float
    quality_shift: float
    budget_shift: float
    post_lift: float
    leads_per_1000_usd: Annotated[list[float], CHANNEL_COUNT]
    survey: Survey
    today: Flows


class SeatMood(Record):
    """How the seats of a group of enterprises feel today: their number, and their satisfaction above 0 and below it."""

    seats: int
    happiness: float
    unhappiness: float


class Commitment(Record):
    """The dearest model and the largest quota that each plan has had since one billing day last came round."""

    unit_costs: Annotated[list[float], PLAN_COUNT]
    quotas: Annotated[list[float], PLAN_COUNT]


class PastDay(Record):
    """What the judge of the CEO's posts remembers."""

    prices: Annotated[list[float], PLAN_COUNT]
    quality: Annotated[list[float], GROUP_COUNT]
    troubled: int


class Business(Record):
    """The part of the state that has a fixed size: the day, the company's cash, product and service, and each group."""

    day: int
    cash_cents: int
    last_customer_id: int
    last_thread_id: int
    quality_bonus: float
    uncopied_gain: float
    quality_shift: float
    economy_index: float
    overload: float
    outage: int
    compute_cost: float  # of today's usage
    ads_earning: int
    groups: Annotated[list[Group], GROUP_COUNT]
    history: Annotated[list[PastDay], HISTORY_DAYS]  # by day, in a ring
