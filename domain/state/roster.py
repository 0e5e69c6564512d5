"""The live customers, packed so that a day's work follows who is live or due."""

from collections.abc import Sequence

import numpy as np

from ceosim.domain.names import MONTH_DAYS
from ceosim.domain.state.customer import Customer, Status
from ceosim.engine.compiled import kernel
from ceosim.engine.records import Indexes, Rows, raw_bytes

ENTERPRISES = MONTH_DAYS
COHORT_COUNT = MONTH_DAYS + 1

_ROW_BYTES = Customer.dtype().itemsize
_LEAST_ROOM = 64


class Roster:
    """One array of customers, in cohorts that are each ordered by id and have room to grow.

    Individuals join and leave only on their billing day, so each of the 30 billing days is a cohort, and a day moves
    the rows of one. Enterprises, leads included, are the last cohort.
    """

    def __init__(self) -> None:
        self.rows = Customer.rows(0)
        self.row_of: Indexes = np.zeros(1024, np.int32)  # by customer id; stale for those who have left
        self.sizes = [0] * COHORT_COUNT
        self._starts = [0] * COHORT_COUNT
        self._capacities = [0] * COHORT_COUNT
        self._first_free_row = 0
        self._subscribers: Indexes | None = None

    @classmethod
    def of(cls, cohorts: Sequence[Rows[Customer]]) -> "Roster":
        roster = cls()
        roster._capacities = [len(customers) + len(customers) // 4 for customers in cohorts]
        roster._lay_out()
        for cohort, customers in enumerate(cohorts):
            if len(customers):
                raw_bytes(roster.extend(cohort, len(customers)))[:] = raw_bytes(customers)
                roster.settle(cohort, int(customers["customer_id"][-1]))
        return roster

    @property
    def subscribers(self) -> Indexes:
        """The row of each subscriber, by cohort and then by id."""
        if self._subscribers is None:
            rows = np.empty(sum(self.sizes), np.int32)
            spans = np.array(self._starts + self.sizes, np.int32)
            self._subscribers = rows[: _list_subscribers(self.rows, spans, rows)]
        return self._subscribers

    def cohort(self, cohort: int) -> Rows[Customer]:
        start = self._starts[cohort]
        return self.rows[start : start + self.sizes[cohort]]

    def cohort_bytes(self) -> list[memoryview]:
        memory = raw_bytes(self.rows)
        return [
            memory[start * _ROW_BYTES : (start + size) * _ROW_BYTES]
            for start, size in zip(self._starts, self.sizes, strict=True)
            if size
        ]

    def extend(self, cohort: int, count: int) -> Rows[Customer]:
        """Blank rows at the end of a cohort. Fill them, then `settle`."""
        size = self.sizes[cohort]
        if size + count > self._capacities[cohort]:
            self._enlarge(cohort, max(_LEAST_ROOM, (size + count) * 5 // 4))
        self.sizes[cohort] = size + count
        start = self._starts[cohort] + size
        return self.rows[start : start + count]

    def settle(self, cohort: int, highest_id: int = 0) -> None:
        """Take in changes of status: drop those who are gone, and note where the others stand."""
        if highest_id >= len(self.row_of):
            self.row_of = np.concatenate([self.row_of, np.zeros(highest_id, np.int32)])
        self.sizes[cohort] = _close_ranks(self.rows, self._starts[cohort], self.sizes[cohort], self.row_of)
        self._subscribers = None

    def _enlarge(self, cohort: int, capacity: int) -> None:
        self._capacities[cohort] = capacity
        if self._first_free_row + capacity > len(self.rows):
            self._lay_out()
        else:
            self._move(cohort, self.cohort(cohort))

    def _lay_out(self) -> None:
        cohorts = [self.cohort(cohort) for cohort in range(COHORT_COUNT)]
        self.rows = Customer.rows(4 * sum(self._capacities))  # rows that are never written take no memory
        self._first_free_row = 0
        for cohort, customers in enumerate(cohorts):
            self._move(cohort, customers)

    def _move(self, cohort: int, customers: Rows[Customer]) -> None:
        self._starts[cohort] = self._first_free_row
        self._first_free_row += self._capacities[cohort]
        if len(customers):
            raw_bytes(self.cohort(cohort))[:] = raw_bytes(customers)
            self.settle(cohort)


@kernel
def _close_ranks(rows: Rows[Customer], start: int, size: int, row_of: Indexes) -> int:
    kept = start
    for row in range(start, start + size):
        if rows[row].status != Status.GONE:
            if kept != row:
                rows[kept] = rows[row]
            row_of[rows[kept].customer_id] = kept
            kept += 1
    rows[kept : start + size].view(np.uint8)[:] = 0
    return kept - start


@kernel
def _list_subscribers(rows: Rows[Customer], spans: Indexes, listed: Indexes) -> int:
    count = 0
    for cohort in range(COHORT_COUNT):
        start, size = spans[cohort], spans[COHORT_COUNT + cohort]
        for row in range(start, start + size):
            if cohort != ENTERPRISES or rows[row].status == Status.SUBSCRIBED:
                listed[count] = row
                count += 1
    return count
