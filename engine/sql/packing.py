"""Bit packing, a speed trick: several columns of whole numbers travel to SQLite as one.

SQLite reads an array of numbers in place, but only one at a time. So each row is packed into one number in NumPy,
and `Projector.execute_over` gives the statement its columns back by name.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Packed(NamedTuple):
    """Rows as one number each, with the SQL that selects their columns from a number called `value`."""

    numbers: NDArray[Any]
    columns_sql: str


class Packing:
    """A layout of columns in a 64-bit number, by their widths in bits, highest first. No value may be negative."""

    def __init__(self, **bits: int) -> None:
        self._bits = bits
        self._places: dict[str, tuple[int, int]] = {}  # each column's shift and mask
        shift = sum(bits.values())
        if shift > 63:
            raise ValueError(f"{shift} bits do not fit in a signed 64-bit number.")
        for name, width in bits.items():
            shift -= width
            self._places[name] = shift, (1 << width) - 1
        self._sql = ", ".join(f"value >> {shift} & {mask} AS {name}" for name, (shift, mask) in self._places.items())

    def fits(self, column: str, values: NDArray[Any]) -> bool:
        """Whether these values are narrow enough for a column. `pack` does not check."""
        return bool(values.max(initial=0) < 1 << self._bits[column])

    def pack(self, **columns: NDArray[Any] | int) -> Packed:
        """One number for each row. A plain number stands for the same value in every row."""
        numbers: Any = 0
        for name, (shift, _) in self._places.items():
            numbers = numbers | np.left_shift(columns[name], shift, dtype=np.int64)
        return Packed(numbers, self._sql)

    def unpack(self, number: int) -> list[int]:
        """One row's values, in the layout's order."""
        return [number >> shift & mask for shift, mask in self._places.values()]


def packed_to_fit(columns: Mapping[str, NDArray[Any]], start: int = 0) -> Iterator[tuple[int, Packed, dict[str, int]]]:
    """Columns of any whole numbers, each packed into as many bits as the range of its values needs.

    It yields the index of the first row, the rows, and the parameters of their SQL. Rows that are too wide together
    are halved until they fit, as a single row always does.
    """
    count = len(next(iter(columns.values())))
    if not count:
        return
    least = {name: int(column.min()) for name, column in columns.items()}
    bits = {name: (int(column.max()) - least[name]).bit_length() for name, column in columns.items()}
    if sum(bits.values()) > 63:
        for first, last in ((0, count // 2), (count // 2, count)):
            yield from packed_to_fit({name: column[first:last] for name, column in columns.items()}, start + first)
        return
    numbers, layout, shift = np.zeros(count, np.int64), dict[str, int](), 0
    for name, column in columns.items():
        numbers |= np.subtract(column, least[name], dtype=np.int64) << shift
        layout |= {f"{name}_shift": shift, f"{name}_mask": (1 << bits[name]) - 1, f"{name}_least": least[name]}
        shift += bits[name]
    sql = ", ".join(f"(value >> :{name}_shift & :{name}_mask) + :{name}_least AS {name}" for name in columns)
    yield start, Packed(numbers, sql), layout
