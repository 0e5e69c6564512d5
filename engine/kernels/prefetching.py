"""Prefetching, for loops over every customer.

A large company's rows lie in main memory, and a processor looks too few rows ahead to keep itself busy meanwhile.
"""

from ceosim.engine.kernels.records import R, Rows


def in_turn(rows: Rows[R], row: int) -> R:
    """The same as `rows[row]`, in a loop that goes on to the rows after it. Compiled, it sends for those early."""
    return rows[row]
