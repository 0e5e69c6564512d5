"""The rows kept for each live customer. Prices and budgets are dollars per seat per month."""

from enum import IntEnum
from typing import Annotated, TypeVar

from ceosim.domain.names import MONTH_DAYS
from ceosim.engine.kernels.compiled import inlined
from ceosim.engine.kernels.records import Byte, Float32, Int16, Int32, Record, Rows

MAX_OPTIONS = 3


class Status(IntEnum):
    """Where a live customer stands."""

    GONE = 0  # only while an event is being applied
    LEAD = 1
    SUBSCRIBED = 2


class ThreadType(IntEnum):
    """What a negotiation is about."""

    NEW_LEAD = 0
    CHURN_PREVENTION = 1
    PLAN_CHANGE = 2
    RENEGOTIATION = 3


THREAD_TYPES = tuple(kind.name.lower() for kind in ThreadType)


class Sender(IntEnum):
    """Who wrote a message in a thread."""

    NOBODY = 0
    SYSTEM = 1
    CUSTOMER = 2
    AGENT = 3


class Traits(Record):
    """What a customer wants and can afford. They are hidden, drawn on arrival, and changed only by drift."""

    budget: Float32
    quality_floor: Float32
    quality_span: Float32
    low_steepness: Float32
    high_steepness: Float32
    ad_annoyance: Float32
    seats: Float32  # rounded down wherever it is used
    ad_yield: Float32
    appetite: Float32  # units per seat per day


class Customer(Record):
    """A subscriber, or an enterprise lead that is still negotiating."""

    origin: int
    customer_id: Int32
    group: Byte
    plan: Byte
    start_day: Int16
    satisfaction: float
    relationship: float
    listed_price: float  # before promotions
    running_price: float  # after promotions, as of the last bill or deal
    issue_age_days: Int16  # 0 without an open issue
    status: Int16
    previous_satisfaction: Float32
    usage_rate: Float32  # units a day for all seats, drawn at each bill
    noted_budget: Float32  # as of the last bill
    requirement: Float32  # the quality required at the running price, before the market's shift
    ad_income: Float32  # dollars a day
    traits: Traits


class Temperament(Record):
    """How an enterprise negotiates. Hidden."""

    delay_mean_days: Float32
    delay_sd_days: Float32
    opening_share: Float32
    first_impression: Float32
    turn_limit: Int32


class Options(Record):
    """The pairs of plan and price in one offer to an enterprise."""

    count: Int16
    plans: Annotated[list[Byte], MAX_OPTIONS]
    prices: Annotated[list[float], MAX_OPTIONS]


class Account(Record):
    """The negotiating side of an enterprise, whether lead or subscriber."""

    temperament: Temperament
    thread_id: Int32  # 0 without an open thread
    thread_type: Byte
    thread_day: Int16  # when it was opened
    last_turn: Int32
    last_sender: Byte
    last_day: Int16
    previous_sender: Byte
    previous_day: Int16
    reply_day: Int32
    offer: Options
    contract_end_day: Int16
    suspended_day: Int16  # the day on which a churn thread last closed, which still suspends that day's bill
    billed: bool


class Echo(Record):
    """A lost account whose dead thread harms reputation again every day."""

    origin: int
    customer_id: Int32
    seats: Int32
    first_day: Int32
    group: Byte


@inlined
def origin_of(day: int, group: int, source: int, ordinal: int) -> int:
    """A customer's identity across branches, and the entity of all its draws."""
    return (((day * 32 + group) * 8 + source) << 32) + ordinal


@inlined
def arrival_day(origin: int) -> int:
    """The day on which the customer of this origin arrived as a lead."""
    return origin >> 40


@inlined
def billing_day(origin: int) -> int:
    """The day of the month, from 0, on which the customer of this origin is billed."""
    return arrival_day(origin) % MONTH_DAYS


@inlined
def days_to_billing_day(origin: int, day: int) -> int:
    """The days from a day to the next billing day of the customer of this origin, which is 0 on that day itself."""
    return (arrival_day(origin) - day) % MONTH_DAYS


@inlined
def source_of(origin: int) -> int:
    """The index in `SOURCES` of what brought the customer of this origin."""
    return (origin >> 32) % 8


@inlined
def whole_seats(traits: Traits) -> int:
    """The seats that a customer uses and pays for. Drift moves them by fractions."""
    return int(traits.seats)


class Personal(Record):
    """The settings aimed at one customer."""

    customer_id: int
    promotion: float
    ad_strength: float
    operations: float


Identified = TypeVar("Identified", Customer, Personal)


@inlined
def position_of(rows: Rows[Identified], customer_id: int) -> int:
    """The place of an id in rows ordered by id, or of the next higher id if it is absent."""
    low, high = 0, len(rows)
    while low < high:
        middle = (low + high) // 2
        if rows[middle].customer_id < customer_id:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def aimed_at(personal: Rows[Personal], customer_id: int) -> Personal:
    """The settings aimed at one customer. Row 0 is all zeros, and stands for everyone without any."""
    if len(personal) == 1:
        return personal[0]
    row = position_of(personal, customer_id)
    return personal[row if row < len(personal) and personal[row].customer_id == customer_id else 0]
