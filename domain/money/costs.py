"""The day's costs and in-app ad income. Spending is booked with no check of cash."""

from ceosim.domain.money.ads import show_ads
from ceosim.domain.play import Event, Play
from ceosim.domain.state.business import Business
from ceosim.domain.state.cash import book, cents
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.domain.state.world import World
from ceosim.engine.kernels.compiled import kernel


class CostsBooked(Event):
    """The day's costs, in cents and in the ledger's order. The last three have a row only when they are above 0."""

    capacity: int
    compute: int
    operations: int
    development: int
    advertising: int
    targeted_operations: int
    targeted_development: int

    @property
    def total_cents(self) -> int:
        """The sum of the day's costs."""
        general = self.capacity + self.compute + self.operations + self.development
        return general + self.advertising + self.targeted_operations + self.targeted_development

    def apply(self, world: World) -> None:
        book(world, -self.total_cents)


def book_costs(play: Play) -> None:
    """Book the day's costs, and its income from in-app ads."""
    world = play.world
    play.emit(CostsBooked(*_in_cents(world.business, world.settings_record)))
    if world.settings_record.shows_ads or world.business.ads_earning:
        play.emit(show_ads(world))


@kernel
def _in_cents(business: Business, settings: SettingsRecord) -> tuple[int, int, int, int, int, int, int]:
    return (
        cents(settings.capacity_cost),
        cents(business.compute_cost),
        cents(settings.operations),
        cents(settings.development),
        cents(settings.advertising_total),
        cents(settings.targeted_operations_total),
        cents(settings.targeted_development_total),
    )
