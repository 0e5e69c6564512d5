"""Turning a square of bytes in a kernel. Numba would move them one by one, so `tile_code.py` has its machine code."""

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

TILE = 8


def turn_tile(source: Bytes, target: Bytes, top: int, left: int) -> None:
    """Copy one square of a table to its place in the transposed table."""
    target[left : left + TILE, top : top + TILE] = source[top : top + TILE, left : left + TILE].T
