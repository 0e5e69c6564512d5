"""Choices without a branch, for loops over every customer.

A processor guesses the way of each `if`. Where the way is down to luck it often guesses wrong, and that costs more than
working out both ways.
"""

from ceosim.engine.kernels.compiled import inlined


@inlined
def select(condition: bool, if_true: float, if_false: float) -> float:
    """The same as `if_true if condition else if_false`."""
    return (if_false, if_true)[int(condition)]


@inlined
def keep_if(condition: bool, count: int) -> int:
    """The length of a list whose next place, `count`, has just been written. An item not kept is written over."""
    return count + int(condition)
