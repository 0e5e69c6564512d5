"""Rows as columns of bytes, and back. A column's bytes are much alike, so side by side they compress better."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_BLOCK_BYTES = 28_000  # a block is read once for each of its columns, so it should stay in the nearest cache
_LEAST_BLOCK_ROWS = 256


def columns_of(rows: Any) -> memoryview:
    """The first byte of every row, then the second of every row, and so on."""
    table = np.frombuffer(rows, np.uint8).reshape(len(rows), -1)
    columns = np.empty(table.shape[::-1], np.uint8)
    _copy_in_blocks(table, columns.T)
    return columns.ravel().data


def rows_of(columns: Any, count: int) -> NDArray[np.uint8]:
    """The bytes of so many rows, from their columns."""
    turned = np.frombuffer(columns, np.uint8).reshape(-1, count).T
    table = np.empty(turned.shape, np.uint8)
    _copy_in_blocks(turned, table)
    return table.ravel()


def _copy_in_blocks(source: NDArray[np.uint8], target: NDArray[np.uint8]) -> None:
    count, width = source.shape
    block = max(_LEAST_BLOCK_ROWS, _BLOCK_BYTES // max(1, width))
    for start in range(0, count, block):
        target[start : start + block] = source[start : start + block]
