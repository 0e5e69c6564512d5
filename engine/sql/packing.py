"""Bit packing, a speed trick: several columns of whole numbers travel to SQLite as one.

SQLite reads an array of numbers in place, but only one at a time. So each row is packed into one number in NumPy,
and `Projector.execute_over` gives the statement its columns back by name.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

PACKED_BITS = 63  # those of a signed 64-bit number that is not negative


def packed(columns: Mapping[str, NDArray[Any]], start: int = 0) -> Iterator[tuple[int, NDArray[Any], dict[str, int]]]:
    """Columns of any whole numbers, each packed into as many bits as the range of its values needs.

    It yields the index of the first row, a number for each row, and the parameters of `unpacking_sql`. Rows that are
    too wide together are halved until they fit, as a single row always does.
    """
    wide = np.array(list(columns.values()), np.int64)
    count = wide.shape[1]
    if not count:
        return
    least, layout, shifts, shift = wide.min(axis=1), dict[str, int](), [], 0
    for name, low, high in zip(columns, least.tolist(), wide.max(axis=1).tolist(), strict=True):
        bits = (high - low).bit_length()
        layout |= {f"{name}_shift": shift, f"{name}_mask": (1 << bits) - 1, f"{name}_least": low}
        shifts.append([shift])
        shift += bits
    if shift > PACKED_BITS:
        for first, last in ((0, count // 2), (count // 2, count)):
            yield from packed({name: column[first:last] for name, column in columns.items()}, start + first)
    else:
        wide -= least[:, None]
        wide <<= shifts
        yield start, wide.sum(axis=0), layout


def unpacking_sql(names: Sequence[str]) -> str:
    """The SQL that selects these columns from a packed number called `value`."""
    columns = []
    for name in names:
        shift = "" if name == names[0] else f" >> :{name}_shift"
        mask = "" if name == names[-1] else f" & :{name}_mask"
        columns.append(f"(value{shift}{mask}) + :{name}_least AS {name}")
    return ", ".join(columns)
