"""Daily spending raises quality, for everyone or for one group. Gains never decay, but competitors copy them."""

from ceosim.domain.names import GROUP_COUNT
from ceosim.domain.play import Event, Play
from ceosim.domain.state.business import Business
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.domain.state.world import World
from ceosim.engine.kernels.compiled import kernel


class ProductDeveloped(Event):
    """A day's development. The gains follow from the settings; the noise comes regardless, and is not copied."""

    noise: float

    def apply(self, world: World) -> None:
        _develop(world.business, world.settings_record, self.noise)


def develop(play: Play) -> None:
    """Add a day's development to the product."""
    play.emit(ProductDeveloped(play.draws("development").normal(0.0, play.world.scenario.development.daily_noise)))


@kernel
def _develop(business: Business, settings: SettingsRecord, noise: float) -> None:
    business.quality_bonus += settings.development_gain + noise
    business.uncopied_gain += settings.development_gain
    for group in range(GROUP_COUNT):
        business.groups[group].quality_bonus += settings.groups[group].development_gain
        business.groups[group].uncopied_gain += settings.groups[group].development_gain
