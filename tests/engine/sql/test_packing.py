import numpy as np
import pytest

from ceosim.engine.sql.connection import IN_MEMORY, connect
from ceosim.engine.sql.projection import Projector, appending


@pytest.mark.parametrize("bits", [0, 1, 20, 31, 32, 62, 63])
@pytest.mark.parametrize("count", [0, 1, 5, 37])
def test_columns_of_any_width_reach_sqlite_unchanged(bits, count):
    dice = np.random.default_rng(bits)
    wide, other = dice.integers(-(2**bits), 2**bits, (2, count))
    narrow = dice.integers(0, 256, count).astype(np.uint8)
    connection = connect(IN_MEMORY)
    connection.execute("CREATE TABLE t (place, a, b, c)")
    Projector(connection).execute_over("INSERT INTO t SELECT * FROM each", {"a": wide, "b": narrow, "c": other})
    expected = zip(range(count), wide.tolist(), narrow.tolist(), other.tolist(), strict=True)
    assert connection.execute("SELECT * FROM t").fetchall() == list(expected)


@pytest.mark.parametrize("count", [1, 8, 9, 2000])
@pytest.mark.parametrize("is_named", [False, True])
def test_appended_rows_take_the_next_keys_and_count_from_where_they_are_told(count, is_named):
    connection, numbers = connect(IN_MEMORY), np.arange(count) * 3
    connection.execute("CREATE TABLE t (a, b, c DEFAULT 7, id INTEGER PRIMARY KEY); INSERT INTO t (id) VALUES (40)")
    sql = appending("t", a="place", b="value + :more")
    if is_named:
        Projector(connection).execute_over(sql.replace("value", "units"), {"units": numbers}, 100, more=1)
    else:
        Projector(connection).execute_over(sql, numbers, 100, more=1)
    expected = [(100 + row, 3 * row + 1, 7, 41 + row) for row in range(count)]
    assert connection.execute("SELECT * FROM t WHERE id > 40").fetchall() == expected
