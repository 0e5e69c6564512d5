"""Daily spending raises quality, for everyone or for one group. Gains never decay, but competitors copy them."""

from ceosim.domain.names import GROUP_COUNT
from ceosim.domain.play import Event, Play
from ceosim.domain.state.market import Market
from ceosim.domain.state.terms import Terms
from ceosim.domain.state.world import World
from ceosim.engine.compiled import kernel


class ProductDeveloped(Event):
    """The gains follow from the settings. The noise comes even with no spending, and is not copied."""

    noise: float

    def apply(self, world: World) -> None:
        _develop(world.market, world.terms, self.noise)


def develop(play: Play) -> None:
    play.emit(ProductDeveloped(play.draws("development").normal(0.0, play.world.scenario.development.daily_noise)))


@kernel
def _develop(market: Market, terms: Terms, noise: float) -> None:
    market.quality_bonus += terms.development_gain + noise
    market.uncopied_gain += terms.development_gain
    for group in range(GROUP_COUNT):
        market.groups[group].quality_bonus += terms.groups[group].development_gain
        market.groups[group].uncopied_gain += terms.groups[group].development_gain
