"""How a run begins."""

import msgspec

from ceosim.domain.day.closing import close_day
from ceosim.domain.outside.economy import next_chatter
from ceosim.domain.play import Event, Play
from ceosim.domain.research.studies import survey
from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.stored import decode_scenario, encode_scenario
from ceosim.domain.state.cash import book, cents
from ceosim.domain.state.world import World

# A ceosim plays only the runs of its own rules version, so raising it would orphan every saved run. To change a rule,
# add a switch or a figure instead.
RULES_VERSION = 1

# The edition of the posts' words that a new run gets. An old run keeps its own, also in its branches.
TEXTS_EDITION = 2


class RunStarted(Event):
    """The first event of every log. It holds all that the game was started from."""

    format_version: int
    rules_version: int
    seed: str  # in decimal, since it may have 128 bits
    scored: bool
    rules: str  # the name of the rule set
    days: int
    cash_cents: int
    scenario: msgspec.Raw  # left undecoded, so that runs of other rules versions still open
    texts_edition: int = 1  # logs of release 0.1.0 have none
    player: str | None = None  # the name under which the game goes on a leaderboard

    def new_world(self) -> World:
        """The world before this event is applied."""
        return World(decode_scenario(bytes(self.scenario)), int(self.seed))

    def apply(self, world: World) -> None:
        book(world, self.cash_cents)


def open_game(
    scenario: Scenario,
    seed: int,
    scored: bool,
    format_version: int,
    texts_edition: int = TEXTS_EDITION,
    player: str | None = None,
) -> tuple[World, list[Event]]:
    """The world on day 0, and the events that make it."""
    play = Play(World(scenario, seed), routine={})
    funding = cents(scenario.cash)
    stored = msgspec.Raw(encode_scenario(scenario))
    versions = format_version, RULES_VERSION
    opening = *versions, str(seed), scored, scenario.rules, scenario.days, funding, stored
    play.emit(RunStarted(*opening, texts_edition, player))
    for index, figures in enumerate(scenario.groups):
        if figures.known_at_start:
            play.emit(survey(play.world, index, 1, "start"))
    play.emit(next_chatter(play.world))
    close_day(play)
    return play.world, play.today
