import gc

import pytest

from ceosim.engine.kernels.compiled import kernel
from ceosim.engine.kernels.prefetching import in_turn
from ceosim.engine.kernels.records import Int32, Record


class Counter(Record):
    total: float


class Narrow(Record):
    total: Int32


def add(counter, rows, amount: float):
    counter.total += amount * len(rows)


def test_a_kernel_changes_a_record_in_place_and_a_whole_number_does_not_fix_a_float_argument():
    compiled, counter = kernel(add), Counter()
    compiled(counter, Counter.rows(1), 2)
    compiled(counter, Counter.rows(2), 0.25)
    assert counter.total == 2.5


@pytest.mark.parametrize(
    ("counter", "rows"), [(Narrow(), Counter.rows(1)), (None, Counter.rows(1)), (Counter(), Narrow.rows(1))]
)
def test_a_kernel_refuses_records_of_another_size_than_at_first(counter, rows):
    compiled = kernel(add)
    compiled(Counter(), Counter.rows(1), 1.0)
    with pytest.raises(TypeError):
        compiled(counter, rows, 1.0)


def test_views_of_rows_write_through_and_keep_the_rows_alive():
    rows = Counter.rows(50_000)
    views = Counter.each(rows)
    views[-1].total = 3.0
    assert rows["total"][-1] == 3.0
    last = views[-1]
    del rows, views
    gc.collect()
    assert last.total == 3.0
    assert Counter.each(Counter.rows(0)) == []


def count_in_turn(rows, row):
    in_turn(rows, row).total += 1


def test_a_row_taken_in_turn_is_the_row_itself_and_its_index_is_checked():
    compiled, rows = kernel(count_in_turn), Counter.rows(3)
    compiled(rows, 2)
    assert rows["total"].tolist() == [0, 0, 1]
    with pytest.raises(IndexError):
        compiled(rows, 3)
