import numpy as np
import pytest

from ceosim.engine.kernels.compiled import kernel
from ceosim.engine.kernels.tiles import turn_tile

compiled = kernel(lambda source, target, top, left: turn_tile(source, target, top, left))
TABLE = np.arange(11 * 20, dtype=np.uint8).reshape(11, 20)


def test_the_machine_code_of_a_tile_does_what_its_python_does():
    expected, found = np.zeros((2, 20, 11), np.uint8)
    turn_tile(TABLE, expected, 3, 12)
    compiled(TABLE, found, 3, 12)
    assert found.tolist() == expected.tolist()
    assert np.count_nonzero(found) == 64


@pytest.mark.parametrize(("top", "left"), [(-1, 0), (0, -1), (4, 0), (0, 13), (3, 0), (0, 12)])
def test_a_tile_that_overhangs_either_table_is_an_error(top, left):
    with pytest.raises(IndexError):
        compiled(TABLE, np.zeros((19, 10), np.uint8), top, left)
