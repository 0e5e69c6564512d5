import numpy as np
import pytest

from ceosim.engine.sql.connection import IN_MEMORY, connect
from ceosim.engine.sql.projection import Projector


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
