"""Unannounced surges multiply every group's leads for a few days."""

from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.state.agenda import Surge
from ceosim.domain.state.world import World
from ceosim.engine.clock import Process
from ceosim.engine.dice import Draws


class SurgeBegan(Event):
    surge: Surge

    def apply(self, world: World) -> None:
        world.agenda.surges = [surge for surge in world.agenda.surges if surge.last_day >= world.day] + [self.surge]


def demand_surges(play: Play) -> Process:
    world, figures = play.world, play.world.scenario.surges
    days_drawn_at_once = WEEK_DAYS if world.scenario.quirks.surges_start_early else 1
    first_day = world.day + 1 + -world.day % days_drawn_at_once
    while True:
        yield play.clock.at(first_day, Phase.SURGES)
        for day in range(first_day, first_day + days_drawn_at_once):
            draws = Draws(world.dice.key("surge", day))
            if draws.uniform() < figures.daily_chance:
                last_day = day + draws.integer(figures.days.low, figures.days.high) - 1
                play.emit(SurgeBegan(Surge(last_day, draws.uniform(figures.lead_factor.low, figures.lead_factor.high))))
        first_day += days_drawn_at_once
