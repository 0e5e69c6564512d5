"""Unannounced surges multiply every group's leads for a few days."""

from collections.abc import Iterable
from itertools import count

from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.state.agenda import Surge
from ceosim.domain.state.world import World
from ceosim.engine.clock import Process
from ceosim.engine.dice import Draws


class SurgeBegan(Event):
    """A surge began today."""

    surge: Surge

    def apply(self, world: World) -> None:
        world.agenda.surges = [surge for surge in world.agenda.surges if surge.last_day >= world.day] + [self.surge]


def surge_factor(surges: Iterable[Surge], day: int) -> float:
    """The factor on a day's leads from those of the surges, all begun by then, that still last."""
    factor = 1.0
    for surge in surges:
        if surge.last_day >= day:
            factor *= surge.lead_factor
    return factor


def demand_surges(play: Play) -> Process:
    """The process that begins surges. They are drawn a week at a time, and under one switch each begins at once."""
    world, figures = play.world, play.world.scenario.surges
    start_early = world.scenario.quirks.surges_start_early
    for first_day in count(world.day + 1 + (-world.day % WEEK_DAYS if start_early else 0), WEEK_DAYS):
        yield play.clock.at(first_day, Phase.SURGES)
        for day in range(first_day, first_day + WEEK_DAYS):
            draws = Draws(world.dice.key("surge", day))
            if draws.uniform() < figures.daily_chance:
                if not start_early:
                    yield play.clock.at(day, Phase.SURGES)
                last_day = day + draws.integer(figures.days.low, figures.days.high) - 1
                play.emit(SurgeBegan(Surge(last_day, draws.uniform(figures.lead_factor.low, figures.lead_factor.high))))
