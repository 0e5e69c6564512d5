"""The two tables with a row per subscriber per day. They are views over values that hold for many days."""

from typing import Any, NamedTuple

import apsw
import msgspec
import numpy as np
import xxhash
from numpy.typing import ArrayLike, NDArray

from ceosim.domain.customers.demand import units_used
from ceosim.domain.day.interventions import ScenarioChanged
from ceosim.domain.day.opening import RunStarted
from ceosim.domain.enterprise.threads import Move, MoveKind
from ceosim.domain.money.ads import AdsShown
from ceosim.domain.money.billing import BillsPaid
from ceosim.domain.names import GROUPS, IS_ENTERPRISE, MAX_DAYS, MONTH_DAYS, WEEK_DAYS
from ceosim.domain.service.usage import ServiceRan
from ceosim.domain.state.customer import ThreadType
from ceosim.domain.state.settings_record import exposure_at
from ceosim.domain.views.tables.event_rows import DEPARTURES, MOVES, Departures, Moves, leavers
from ceosim.domain.views.tables.shapes import SHAPES
from ceosim.engine.sql.packing import PACKED_BITS
from ceosim.engine.sql.projection import Projector, on
from ceosim.engine.sql.shape import View

_PRUNED_EVERY_DAYS = 10
_KEPT_DAYS = 30


class _Account(NamedTuple):
    """What an enterprise's usage follows from."""

    plan: int
    rate: float
    seats: int


class _Column(NamedTuple):
    """Where a day's units lie among the bits of a sheet's numbers."""

    sheet: int
    shift: int
    bits: int


class _Cohort:
    """Subscribers whose plans, seats and hidden usage rates stay as they are for a while."""

    def __init__(self, ids: NDArray[Any], plans: NDArray[Any], rates: NDArray[Any], seats: ArrayLike = 1) -> None:
        self.ids, self.plans, self.rates = ids.astype(np.int64), plans.astype(np.uint8), rates.astype(np.float32)
        self.seats = np.asarray(seats)
        self.columns: dict[tuple[float, ...], _Column] = {}  # by the day's factor and quotas

    def units(self, event: ServiceRan, weekday_factors: list[float]) -> NDArray[np.int64]:
        """What each uses under the day's quotas, with a row for each factor."""
        quotas = np.array(event.quotas, np.float64)[self.plans]
        if event.quotas_are_per_seat:
            quotas *= self.seats
        factors: Any = np.array(weekday_factors, np.float64)[:, None]
        return np.asarray(units_used(self.rates.astype(np.float64), factors, quotas))


class DailyUsageProjector(Projector):
    """Keeps `daily_usage`.

    A sheet has a row for each subscriber in a cohort. The row's number holds, side by side in its bits, what is used
    on each kind of weekday, so one sheet mostly serves from bill to bill. Each day names the sheets and bits to read.

    Every rate is drawn again at each monthly bill, so a month of the log tells them all, and none has to be stored.
    """

    shape = SHAPES["daily_usage"]
    private_schema = """
        CREATE TABLE $sheets (sheet INTEGER PRIMARY KEY, digest BLOB UNIQUE);
        CREATE TABLE $sheet_days (
            @day, place INTEGER, sheet INTEGER, shift INTEGER, mask INTEGER, PRIMARY KEY (day, place)) WITHOUT ROWID;
        CREATE TABLE $usage (
            sheet INTEGER, @customer_id, units INTEGER, PRIMARY KEY (sheet, customer_id)) WITHOUT ROWID;
    """
    view = View(
        "$sheet_days JOIN $usage ON $usage.sheet = +$sheet_days.sheet",  # the plus keeps SQLite going by day first
        {"usage_units": "CAST(units >> shift & mask AS INTEGER)"},
    )
    recall_days = MONTH_DAYS + 1

    def __init__(self, connection: apsw.Connection) -> None:
        super().__init__(connection)
        self._individuals: dict[int, _Cohort] = {}  # by the day of their last bill
        self._accounts: dict[int, _Account] = {}
        self._enterprises: _Cohort | None = None
        self._weekday_factors: dict[int, float] = {}  # by the day of the week
        self._sheet_days: list[int] = []  # each one's day and column, in a row, until they are written together
        self._pruned_to_day = 0

    @property
    def _oldest_day(self) -> int:
        return self.head_day - self.head_day % _PRUNED_EVERY_DAYS - _KEPT_DAYS

    @on(BillsPaid)
    def bill(self, event: BillsPaid) -> None:
        large = IS_ENTERPRISE[event.bills["group"]]
        columns = [event.bills[name] for name in ("customer_id", "plan", "usage_rate")]
        self._individuals[self.day] = _Cohort(*(column[~large] for column in columns))
        accounts = (column[large].tolist() for column in (*columns, event.bills["seats"]))
        for customer_id, plan, rate, seats in zip(*accounts, strict=True):
            self._accounts[customer_id], self._enterprises = _Account(plan, rate, seats), None

    @on(*MOVES)
    def negotiate(self, event: Moves) -> None:
        for move in Move.each(event.moves):
            if move.leaves:
                self._accounts.pop(move.customer_id, None)
            elif move.kind == MoveKind.ACCEPTED and move.thread_type == ThreadType.NEW_LEAD:
                self._accounts[move.customer_id] = _Account(move.plan, move.usage_rate, move.seats)
            elif move.kind == MoveKind.ACCEPTED and move.customer_id in self._accounts:
                self._accounts[move.customer_id] = self._accounts[move.customer_id]._replace(plan=move.plan)
        self._enterprises = None

    @on(ServiceRan)
    def meter(self, event: ServiceRan) -> None:
        self._individuals.pop(self.day - MONTH_DAYS - 1, None)
        self._weekday_factors[self.day % WEEK_DAYS] = event.weekday_factor
        for customer_id, seats in () if event.seats is None else event.seats.tolist():
            if account := self._accounts.get(customer_id):
                self._accounts[customer_id], self._enterprises = _Account(account.plan, account.rate, seats), None
        if self.recalling or self.day < self._oldest_day:
            return
        if self._accounts and not self._enterprises:
            plans, rates, seats = map(np.array, zip(*self._accounts.values(), strict=True))
            self._enterprises = _Cohort(np.array(list(self._accounts)), plans, rates, seats)
        conditions = (event.weekday_factor, event.quotas_are_per_seat, *event.quotas)
        for cohort in (*self._individuals.values(), self._enterprises):
            if cohort and len(cohort.ids):
                if conditions not in cohort.columns:
                    self._add_sheet(cohort, event)
                self._sheet_days += (self.day, *cohort.columns[conditions])

    def _add_sheet(self, cohort: _Cohort, event: ServiceRan) -> None:
        """Give a cohort a sheet for today, and for as many other kinds of weekday as fit in one number with an id."""
        factors = sorted(set(self._weekday_factors.values()))
        units = cohort.units(event, factors)
        bits = max(1, int(units.max()).bit_length())
        per_sheet = max(1, (PACKED_BITS - int(cohort.ids.max()).bit_length()) // bits)
        first = factors.index(event.weekday_factor) // per_sheet * per_sheet
        factors, units = factors[first : first + per_sheet], units[first : first + per_sheet]
        shifts = range(0, bits * len(factors), bits)
        sheet = self._sheet(cohort.ids, (units << [[shift] for shift in shifts]).sum(axis=0))
        for factor, shift in zip(factors, shifts, strict=True):
            cohort.columns[factor, event.quotas_are_per_seat, *event.quotas] = _Column(sheet, shift, bits)

    def _sheet(self, ids: NDArray[np.int64], units: NDArray[np.int64]) -> int:
        digest = xxhash.xxh3_128_digest(ids.tobytes() + units.tobytes())
        if known := self.execute("SELECT sheet FROM $sheets WHERE digest = ?", digest).fetchone():
            return int(known[0])
        sheet = self.execute("INSERT INTO $sheets VALUES (NULL, ?)", digest).lastrowid
        sql = "INSERT OR FAIL INTO $usage SELECT :sheet, customer_id, units FROM each"
        self.execute_over(sql, {"customer_id": ids, "units": units}, sheet=sheet)
        return sheet

    def caught_up(self) -> None:
        columns = np.array(self._sheet_days, np.int64).reshape(-1, 4).T
        sql = "INSERT INTO $sheet_days SELECT day, place, sheet, shift, ~(-1 << bits) FROM each"
        self.execute_over(sql, dict(zip(("day", *_Column._fields), columns, strict=True)))
        self._sheet_days = []
        if self._oldest_day > self._pruned_to_day:
            self._prune()

    def _prune(self) -> None:
        self._pruned_to_day = self._oldest_day
        self.execute("DELETE FROM $sheet_days WHERE day < ?", self._oldest_day)
        sql = "DELETE FROM $sheets WHERE sheet NOT IN (SELECT sheet FROM $sheet_days) RETURNING sheet"
        unused = {sheet for (sheet,) in self.execute(sql)}
        self.execute_over("DELETE FROM $usage WHERE sheet IN (SELECT value FROM each)", np.array(sorted(unused)))
        for cohort in filter(None, (*self._individuals.values(), self._enterprises)):
            cohort.columns = {key: column for key, column in cohort.columns.items() if column.sheet not in unused}


class AdsRevenueProjector(Projector):
    """Keeps `ads_revenue`.

    A span is the days over which a subscriber earned the same. CROSS JOIN makes SQLite go by day first.
    """

    shape = SHAPES["ads_revenue"]
    private_schema = """
        CREATE TABLE $ad_curve AS SELECT 0.0 AS curve;
        CREATE TABLE $ad_days (@day PRIMARY KEY);
        CREATE TABLE $ad_spans (
            @customer_id, first_day INTEGER, last_day INTEGER, @group_id, @ads_strength, @revenue,
            PRIMARY KEY (customer_id, first_day)) WITHOUT ROWID;
    """
    view = View("$ad_days CROSS JOIN $ad_spans ON day BETWEEN first_day AND last_day")

    @on(RunStarted, ScenarioChanged)
    def note_curve(self, event: RunStarted | ScenarioChanged) -> None:
        figures = msgspec.msgpack.decode(bytes(event.scenario))  # without types, as it may be of any rules version
        self.execute("UPDATE $ad_curve SET curve = ?", figures["perception"]["ad_curve"])

    @on(AdsShown)
    def show(self, event: AdsShown) -> None:
        self._end_spans(event.new_rates["customer_id"])
        self.execute("INSERT INTO $ad_days VALUES (?)", self.day)
        columns = [event.new_rates[name] for name in ("customer_id", "group", "strength", "income")]
        (curve,) = self.execute("SELECT curve FROM $ad_curve").fetchone()
        exposures = {strength: exposure_at(strength, curve) for strength in set(event.new_rates["strength"].tolist())}
        for customer_id, group, strength, income in zip(*(column.tolist() for column in columns), strict=True):
            if income > 0:
                span = customer_id, self.day, MAX_DAYS, GROUPS[group], exposures[strength], income
                self.gather("INSERT INTO $ad_spans", span)

    @on(*DEPARTURES)
    def leave(self, event: Departures) -> None:
        self._end_spans(leavers(event))

    def _end_spans(self, ids: NDArray[Any]) -> None:
        """On the last day that ads were shown."""
        sql = """UPDATE $ad_spans SET last_day = (SELECT max(day) FROM $ad_days)
            WHERE customer_id IN (SELECT value FROM each) AND last_day = :never"""
        self.execute_over(sql, ids, never=MAX_DAYS)
