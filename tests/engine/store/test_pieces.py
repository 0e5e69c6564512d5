import os
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
import zstandard

from ceosim.engine.store import transposing
from ceosim.engine.store.codec import encode, encode_in_pieces
from ceosim.engine.store.log import packed
from ceosim.engine.store.transposing import columns_of, rows_of


def random_rows(count, width):
    return np.frombuffer(np.random.default_rng(count).bytes(count * width), [("bytes", "u1", (width,))])


@pytest.mark.parametrize("has_linked", [False, True], ids=["by NumPy", "by the kernel"])
def test_rows_are_turned_into_columns_and_back(has_linked, monkeypatch):
    monkeypatch.setattr(transposing, "has_linked_a_kernel", lambda: has_linked)
    for count, width in [(30_000, 1), (700, 500), *product((1, 7, 8, 9, 256, 257, 263, 264), (1, 5, 8, 9, 16, 108))]:
        rows = random_rows(count, width)
        assert bytes(columns_of(rows)) == rows["bytes"].T.tobytes()
        assert rows_of(columns_of(rows), count).tobytes() == rows.tobytes()


def test_pieces_make_up_the_same_bytes_as_a_whole_encoding():
    sizes = [(0, 4), (255, 300), (256, 4), (257, 255), (256, 256), (5000, 108)]
    value = {"rows": [random_rows(*size) for size in sizes], "last": random_rows(70_000, 1)}
    size, parts = encode_in_pieces(value)
    assert (size, b"".join(parts)) == (len(encode(value)), encode(value))
    assert zstandard.decompress(packed(encode_in_pieces(value))) == encode(value)


def test_a_program_with_its_own_use_of_numba_switched_off_can_still_read_rows():
    program = (
        "import llvmlite; from ceosim.engine.store.transposing import rows_of; print(len(rows_of(bytes(900), 90)))"
    )
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment, text=True).strip() == "900"
