"""The live customers, packed so that a day's work follows who is live or due."""

from collections.abc import Iterable

import numpy as np

from ceosim.domain.names import MONTH_DAYS
from ceosim.domain.state.customer import Customer, Status
from ceosim.engine.kernels.branchless import keep_if
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Indexes, Record, Rows, raw_bytes

ENTERPRISES = MONTH_DAYS
COHORT_COUNT = MONTH_DAYS + 1

_ROW_BYTES = Customer.dtype().itemsize
_LEAST_ROOM = 64


class Span(Record):
    """The rows of one cohort."""

    start: int
    stop: int


class Roster:
    """One array of customers, in cohorts that are each ordered by id and have room to grow.

    Individuals join and leave only on their billing day, so each of the 30 billing days is a cohort, and a day moves
    the rows of one. Enterprises, leads included, are the last cohort.
    """

    def __init__(self) -> None:
        self.rows = Customer.rows(0)
        self.row_of: Indexes = np.zeros(1024, np.uint32)  # by customer id; stale for those who have left
        self._memory = raw_bytes(self.rows)
        self._cohorts = [self.rows] * COHORT_COUNT
        self.cohort_bytes = [self._memory] * COHORT_COUNT
        self._starts = [0] * COHORT_COUNT
        self._capacities = [0] * COHORT_COUNT
        self._first_free_row = 0
        self.spans = Span.rows(COHORT_COUNT)  # for kernels
        self._listing: Indexes = np.empty(0, np.uint32)
        self.subscribers = self._listing  # the row of each, by cohort and then by id, until the next `settle`

    @classmethod
    def of(cls, cohorts: Iterable[Rows[Customer]], sizes: Iterable[int] | None = None) -> "Roster":
        """A roster that holds copies of these cohorts. Given their sizes, it takes them one at a time."""
        roster = cls()
        if sizes is None:
            sizes = map(len, cohorts := list(cohorts))
        roster._capacities = list(map(_with_room, sizes))
        roster._lay_out(cohorts)
        return roster

    def cohort(self, cohort: int) -> Rows[Customer]:
        """A view of one cohort's rows, good until the next `extend` or `settle`."""
        return self._cohorts[cohort]

    def extend(self, cohort: int, count: int, highest_id: int) -> Rows[Customer]:
        """Blank rows at the end of a cohort. Fill them, then `settle`."""
        self._index_up_to(highest_id)
        size = len(self._cohorts[cohort])
        if size + count > self._capacities[cohort]:
            self._capacities[cohort] = _with_room(size + count)
            if self._first_free_row + self._capacities[cohort] > len(self.rows):
                self._lay_out(list(self._cohorts))
            else:
                self._move(cohort, self._cohorts[cohort])
        self._resize(cohort, size + count)
        return self._cohorts[cohort][size:]

    def settle(self, cohort: int) -> None:
        """Take in changes of status: drop those who are gone, and note where the others stand."""
        start, size = self._starts[cohort], len(self._cohorts[cohort])
        kept, listed = _settle(self.rows, cohort, start, size, self.row_of, self.spans, self._listing)
        if kept != size:
            self._resize(cohort, kept)
        self.subscribers = self._listing[:listed]

    def _index_up_to(self, customer_id: int) -> None:
        if customer_id >= len(self.row_of):
            known, self.row_of = self.row_of, np.zeros(len(self.row_of) + customer_id, np.uint32)
            self.row_of[: len(known)] = known  # the rest takes no memory until it is written

    def _resize(self, cohort: int, size: int) -> None:
        start = self._starts[cohort]
        self._cohorts[cohort] = self.rows[start : start + size]
        self.cohort_bytes[cohort] = self._memory[start * _ROW_BYTES : (start + size) * _ROW_BYTES]

    def _lay_out(self, cohorts: Iterable[Rows[Customer]]) -> None:
        self.rows = Customer.rows(4 * sum(self._capacities))  # rows that are never written take no memory
        self._memory, self._listing = raw_bytes(self.rows), np.empty(len(self.rows), np.uint32)
        self._first_free_row = 0
        self.spans = Span.rows(COHORT_COUNT)
        for cohort, customers in enumerate(cohorts):
            self._move(cohort, customers)

    def _move(self, cohort: int, customers: Rows[Customer]) -> None:
        self._starts[cohort] = self._first_free_row
        self._first_free_row += self._capacities[cohort]
        self._resize(cohort, len(customers))
        if len(customers):
            self._index_up_to(int(customers["customer_id"][-1]))
            self.cohort_bytes[cohort][:] = raw_bytes(customers)
            self.settle(cohort)


def _with_room(size: int) -> int:
    return size + max(size // 4, _LEAST_ROOM)


@kernel
def _settle(
    rows: Rows[Customer], cohort: int, start: int, size: int, row_of: Indexes, spans: Rows[Span], listed: Indexes
) -> tuple[int, int]:
    """Returns the number left in the cohort, and the number of all subscribers."""
    span = spans[cohort]
    span.start, span.stop = start, _close_ranks(rows, start, start + size, row_of)
    return span.stop - start, _list_subscribers(rows, spans, cohort, listed)


@inlined
def _close_ranks(rows: Rows[Customer], start: int, stop: int, row_of: Indexes) -> int:
    kept = start
    for row in range(start, stop):
        if rows[row].status != Status.GONE:
            if kept != row:
                rows[kept] = rows[row]
            row_of[rows[kept].customer_id] = kept
            kept += 1
    rows[kept:stop].view(np.uint8)[:] = 0
    return kept


@inlined
def _list_subscribers(rows: Rows[Customer], spans: Rows[Span], changed_cohort: int, listed: Indexes) -> int:
    """The cohorts before the one that changed are listed already."""
    count = 0
    for cohort in range(ENTERPRISES):
        start, size = spans[cohort].start, spans[cohort].stop - spans[cohort].start
        if cohort >= changed_cohort:
            places = listed[count : count + size]
            for index in range(len(places)):
                places[index] = start + index
        count += size
    for row in range(spans[ENTERPRISES].start, spans[ENTERPRISES].stop):
        listed[count] = row
        count = keep_if(rows[row].status == Status.SUBSCRIBED, count)
    return count
