"""Cash, in whole cents."""

from ceosim.domain.names import MAX_CASH_CENTS
from ceosim.domain.state.world import World
from ceosim.engine.errors import Refused
from ceosim.engine.kernels.compiled import inlined


@inlined
def cents(dollars: float) -> int:
    """An amount of dollars from 0, in whole cents. Half a cent rounds up."""
    return int(min(dollars * 100 + 0.5, MAX_CASH_CENTS))


def book(world: World, amount_cents: int) -> None:
    """Add an amount to the company's cash, or take it off if it is negative."""
    balance = world.business.cash_cents + amount_cents
    if abs(balance) >= MAX_CASH_CENTS:
        raise Refused(f"cash would pass the limit of ±${MAX_CASH_CENTS // 100:,} on day {world.day}.")
    world.business.cash_cents = balance
