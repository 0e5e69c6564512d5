"""The day's costs and in-app ad income. Spending is booked with no check of cash."""

from ceosim.domain.money.ads import show_ads
from ceosim.domain.money.cash import book, cents
from ceosim.domain.play import Event, Play
from ceosim.domain.state.market import Market
from ceosim.domain.state.terms import Terms
from ceosim.domain.state.world import World
from ceosim.engine.compiled import kernel


class CostsBooked(Event):
    """In cents, in the ledger's order. The last three have a row only when they are above 0."""

    capacity: int
    compute: int
    operations: int
    development: int
    advertising: int
    targeted_operations: int
    targeted_development: int

    @property
    def total_cents(self) -> int:
        general = self.capacity + self.compute + self.operations + self.development
        return general + self.advertising + self.targeted_operations + self.targeted_development

    def apply(self, world: World) -> None:
        book(world, -self.total_cents)


def book_costs(play: Play) -> None:
    world = play.world
    play.emit(CostsBooked(*_in_cents(world.market, world.terms)))
    if world.terms.shows_ads or world.market.ads_earning:
        play.emit(show_ads(world))


@kernel
def _in_cents(market: Market, terms: Terms) -> tuple[int, int, int, int, int, int, int]:
    return (
        cents(terms.capacity_cost),
        cents(market.compute_cost),
        cents(terms.operations),
        cents(terms.development),
        cents(terms.advertising_total),
        cents(terms.targeted_operations_total),
        cents(terms.targeted_development_total),
    )
