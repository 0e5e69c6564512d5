import numpy as np

from ceosim.engine.kernels.records import Int32, Record


class Pair(Record):
    left: Int32
    right: float


def test_rows_are_blank_and_share_no_memory_however_many_are_taken():
    taken = []
    for number, count in enumerate([0, 1, 7, 1300, 1400, 6000, 3] * 9, 1):
        rows = Pair.rows(count)
        assert len(rows) == count
        assert not np.any(rows["left"])
        rows["left"] = number
        taken.append(rows)
    assert all(np.all(rows["left"] == number) for number, rows in enumerate(taken, 1))


def test_long_arrays_between_short_ones_waste_no_slab():
    short = [Pair.rows(1) for _ in range(50) if len(Pair.rows(100_000))]
    assert len({id(rows.base) for rows in short}) <= 2
