"""Sums that may pass 64 bits. Compiled integers wrap silently, so a kernel adds up two halves and Python joins them."""

from ceosim.engine.kernels.compiled import inlined


@inlined
def add_in_halves(high: int, low: int, amount: int) -> tuple[int, int]:
    """A sum's two halves, after an amount from 0 has been added."""
    return high + (amount >> 32), low + (amount & 0xFFFFFFFF)


def join_halves(high: int, low: int) -> int:
    """The sum that two halves stand for."""
    return (high << 32) + low
