"""What a text depends on besides the facts that it tells: the run's edition, its switches and its latest launch."""

from typing import NamedTuple

from msgspec import Struct

from ceosim.domain.command import Past
from ceosim.domain.day.interventions import ScenarioChanged
from ceosim.domain.day.opening import RunStarted
from ceosim.domain.outside.competitor import CompetitorLaunched
from ceosim.domain.play import Event
from ceosim.domain.social.posts import PostsPublished
from ceosim.domain.state.world import World
from ceosim.engine.store.codec import decode


class _LoggedScenario(Struct):
    switches: dict[str, bool] = {}  # by name, since the log may be of another rules version


def is_switched_on(switch: str, event: RunStarted | ScenarioChanged) -> bool:
    """Whether a switch is on in the scenario that an event holds."""
    return decode(bytes(event.scenario), _LoggedScenario).switches.get(switch, False)


class PostContext(NamedTuple):
    """What the words of a post depend on at one place in a log."""

    edition: int = 1
    hides_launch_size: bool = False
    chatter_is_hearsay: bool = False  # it goes by the published index, and not by today's
    launch_day: int = 0

    def after(self, event: RunStarted | ScenarioChanged | CompetitorLaunched, day: int) -> "PostContext":
        """The context once an event of this day has happened."""
        if isinstance(event, CompetitorLaunched):
            return self._replace(launch_day=day)
        return self._replace(
            edition=event.texts_edition if isinstance(event, RunStarted) else self.edition,
            hides_launch_size=is_switched_on("competitor_posts_hide_size", event),
            chatter_is_hearsay=is_switched_on("chatter_follows_readings", event),
        )


_BEARING_ON_POSTS: frozenset[type[Event]] = frozenset({RunStarted, ScenarioChanged, CompetitorLaunched, PostsPublished})


def post_contexts(world: World, past: Past, first_day: int) -> dict[int, PostContext]:
    """The context of each post from `first_day` on, by its id. It reads no further back than it has to."""
    scenario, (_, start) = world.scenario, next(iter(past.events(frozenset({RunStarted}))))
    events = list(past.events(_BEARING_ON_POSTS, max(0, first_day - scenario.competitor.talk_days)))
    if any(isinstance(event, ScenarioChanged) for _, event in events):  # today's scenario does not hold for them all
        events = list(past.events(_BEARING_ON_POSTS))
    switches, by_id = scenario.switches, dict[int, PostContext]()
    context = PostContext(start.texts_edition, switches.competitor_posts_hide_size, switches.chatter_follows_readings)
    for day, event in events:
        if isinstance(event, PostsPublished):
            by_id |= dict.fromkeys(range(event.first_id, event.first_id + len(event.posts)), context)
        else:
            context = context.after(event, day)
    return by_id
