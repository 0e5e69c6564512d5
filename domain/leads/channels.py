"""Each channel's yield in each group takes a random walk, one step every 30 days."""

from typing import Annotated

from ceosim.domain.names import CHANNEL_COUNT, GROUP_COUNT, MONTH_DAYS
from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.world import World
from ceosim.engine.clock import Process
from ceosim.engine.dice import normal
from ceosim.engine.kernels.compiled import kernel
from ceosim.engine.kernels.records import Record, Rows


class Yields(Record):
    """What each channel yields in one group."""

    leads_per_1000_usd: Annotated[list[float], CHANNEL_COUNT]


class ChannelsShifted(Event):
    """The channels' new yields in every group."""

    by_group: Rows[Yields]

    def apply(self, world: World) -> None:
        for group, yields in zip(world.groups, self.by_group["leads_per_1000_usd"].tolist(), strict=True):
            group.leads_per_1000_usd[:] = yields


def channel_noise(play: Play) -> Process:
    """The process that moves the channels' yields every 30 days."""
    while True:
        yield play.clock.every(MONTH_DAYS, Phase.CHANNELS)
        by_group = Yields.rows(GROUP_COUNT)
        _walk(play.world.business, play.world.scenario_record, play.key("channels"), by_group)
        play.emit(ChannelsShifted(by_group))


@kernel
def _walk(business: Business, scenario: Scenario, key: int, by_group: Rows[Yields]) -> None:
    for group in range(GROUP_COUNT):
        for channel in range(CHANNEL_COUNT):
            step = max(0.0, 1 + scenario.leads.monthly_channel_noise * normal(key, group, channel))
            by_group[group].leads_per_1000_usd[channel] = business.groups[group].leads_per_1000_usd[channel] * step
