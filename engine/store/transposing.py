"""Rows as columns of bytes, and back. A column's bytes are much alike, so side by side they compress better."""

from typing import Any

import numpy as np

from ceosim.engine.kernels.compiled import has_linked_a_kernel, kernel
from ceosim.engine.kernels.tiles import TILE, Bytes, turn_tile

# A block is passed over many times, so it should stay in the nearest cache.
_BLOCK_ROWS = 256
_BLOCK_BYTES = 28_000


def columns_of(rows: Any) -> memoryview:
    """The first byte of every row, then the second of every row, and so on."""
    return _transposed(np.frombuffer(rows, np.uint8).reshape(len(rows), -1)).data


def rows_of(columns: Any, count: int) -> Bytes:
    """The bytes of so many rows, from their columns."""
    return _transposed(np.frombuffer(columns, np.uint8).reshape(-1, count))


def _transposed(table: Bytes) -> Bytes:
    turned = np.empty(table.shape[::-1], np.uint8)
    # A command that runs no rule would lose more by loading the linker than the kernel gains.
    if min(table.shape) >= TILE and has_linked_a_kernel():
        table.setflags(write=False)  # a kernel is compiled for one type, and this is part of it
        _turn_by_tiles(table, turned)
    elif len(table) > len(turned):
        _copy_in_blocks(table, turned.T)
    else:
        _copy_in_blocks(table.T, turned)
    return turned.ravel()


def _copy_in_blocks(source: Bytes, target: Bytes) -> None:
    count, width = source.shape
    block = max(_BLOCK_ROWS, _BLOCK_BYTES // max(1, width))
    for start in range(0, count, block):
        target[start : start + block] = source[start : start + block]


@kernel
def _turn_by_tiles(table: Bytes, turned: Bytes) -> None:
    """Transpose a table. The last tile of each side overlaps the one before, so that none is partial."""
    height, width = table.shape
    for block_top in range(0, height, _BLOCK_ROWS):
        for block_left in range(0, width, _BLOCK_ROWS):
            for left in range(block_left, min(block_left + _BLOCK_ROWS, width), TILE):
                for top in range(block_top, min(block_top + _BLOCK_ROWS, height), TILE):
                    turn_tile(table, turned, min(top, height - TILE), min(left, width - TILE))
