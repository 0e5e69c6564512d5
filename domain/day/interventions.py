"""What an experimenter can do to a run between two days: branch it, re-key its luck, or change its scenario."""

import msgspec

from ceosim.domain.customers.subscription import review_requirements
from ceosim.domain.play import Event
from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.stored import decode_scenario, encode_scenario
from ceosim.domain.state.world import World


class Branched(Event):
    """The start of a branch: the log up to here is a copy of the parent's. It cancels any step under way."""

    parent: str | None  # its folder, if it had one
    parent_chain: str


class LuckChanged(Event):
    """A change of luck, which keys anew everything not yet drawn."""

    luck: str

    def apply(self, world: World) -> None:
        world.use_luck(int(self.luck))


class ScenarioChanged(Event):
    """A change of scenario in mid-game. It holds the whole new scenario."""

    scenario: msgspec.Raw

    @classmethod
    def to(cls, scenario: Scenario) -> "ScenarioChanged":
        """The event that changes to this scenario."""
        return cls(msgspec.Raw(encode_scenario(scenario)))

    def decoded(self) -> Scenario:
        """The new scenario."""
        return decode_scenario(bytes(self.scenario))

    def apply(self, world: World) -> None:
        world.use_scenario(self.decoded())
        review_requirements(world)
