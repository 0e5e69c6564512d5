"""The day's costs and in-app ad income. Spending is booked with no check of cash."""

from ceosim.domain.money.ads import show_ads
from ceosim.domain.money.cash import book, cents
from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.state.world import World
from ceosim.engine.clock import Process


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


def bookkeeping(play: Play) -> Process:
    world = play.world
    config, terms = world.settings.config, world.terms
    capacity = cents(world.scenario.capacity_tiers[config.capacity_tier].daily_cost)
    targeted = terms.advertising_total, terms.targeted_operations_total, terms.targeted_development_total
    spending = [cents(dollars) for dollars in (config.operations, config.development, *targeted)]
    while True:
        yield play.clock.next(Phase.COSTS)
        play.emit(CostsBooked(capacity, cents(world.market.compute_cost), *spending))
        if terms.shows_ads or world.market.ads_earning:
            play.emit(show_ads(world))
