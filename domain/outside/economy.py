"""A purchasing managers' index moves every day. It is published late, and chatter in the feed may run ahead."""

import math
from bisect import bisect_right
from typing import Any

from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.world import Economy
from ceosim.domain.social.posts import SENTIMENTS, Post, draw_wording, publish
from ceosim.domain.state.agenda import Reading
from ceosim.domain.state.business import Business
from ceosim.domain.state.world import World
from ceosim.engine.clock import Process
from ceosim.engine.dice import Draws, normal
from ceosim.engine.kernels.compiled import kernel
from ceosim.engine.maths import clip, sin

TRENDS = ("severe_contraction", "contraction", "neutral", "expansion", "strong_expansion")


class EconomyMoved(Event):
    """Today's true index, which is hidden."""

    index: float

    def apply(self, world: World) -> None:
        world.business.economy_index = self.index
        world.agenda.index_sum += self.index
        world.agenda.index_days += 1


class ReadingTaken(Event):
    """A reading was taken, to be published later."""

    reading: Reading

    def apply(self, world: World) -> None:
        agenda = world.agenda
        agenda.last_reading, agenda.index_sum, agenda.index_days = self.reading, 0.0, 0
        agenda.unpublished.append(self.reading)


class ReadingPublished(Event):
    """A reading was made public."""

    reading: Reading
    trend: str
    phase: str

    def apply(self, world: World) -> None:
        world.agenda.unpublished.remove(self.reading)
        world.agenda.published = self.reading

    def shown(self) -> dict[str, Any]:
        """The reading, under the names that the player sees."""
        value, change = self.reading.value, self.reading.change
        return {
            "pmi_value": value,
            "pmi_trend": self.trend,
            "pmi_change": change,
            "cycle_phase": self.phase,
            "description": f"The PMI reads {value:.1f} ({change:+.1f} on the reading before). "
            f"Trend: {self.trend.replace('_', ' ')}. Phase of the cycle: {self.phase}.",
        }


class ChatterScheduled(Event):
    """The day of the next chatter about the economy was drawn."""

    day: int

    def apply(self, world: World) -> None:
        world.agenda.chatter_day = self.day


def move_index(play: Play) -> None:
    """Move the index by a day."""
    play.emit(EconomyMoved(_next_index(play.world.business, play.world.scenario_record, play.key("economy"))))


@kernel
def _next_index(business: Business, scenario: Scenario, key: int) -> float:
    figures, index = scenario.economy, business.economy_index
    tide = figures.long_run_mean + figures.amplitude * sin(
        2 * math.pi * business.day / figures.period_days + figures.phase
    )
    index += figures.reversion * (tide - index) + figures.daily_sd * normal(key, 0, 0)
    return clip(index, figures.limits.low, figures.limits.high)


def macro_cycle(play: Play) -> Process:
    """The process that takes readings, on day 1 and then once a period, and publishes at most one a day."""
    world, agenda, figures = play.world, play.world.agenda, play.world.scenario.economy
    while True:
        day = reading_day = world.day + 1 + -world.day % figures.reading_period_days
        if agenda.unpublished:
            day = min(day, max(world.day + 1, agenda.unpublished[0].day + figures.publication_delay_days))
        yield play.clock.at(day, Phase.READINGS)
        if day == reading_day:
            value = round(agenda.index_sum / agenda.index_days, 1)
            previous = agenda.last_reading.value if agenda.last_reading else figures.start
            play.emit(ReadingTaken(Reading(day, value, round(value - previous, 1) + 0.0)))
        if agenda.unpublished and day >= (reading := agenda.unpublished[0]).day + figures.publication_delay_days:
            play.emit(publication(reading, figures))
            publish(play, [_post(reading.value, reading.change, figures, play.draws("reading's post"))])


def economic_chatter(play: Play) -> Process:
    """The process that posts about the state of the economy, at drawn gaps."""
    world, figures = play.world, play.world.scenario.economy
    while True:
        yield play.clock.at(world.agenda.chatter_day, Phase.CHATTER)
        draws, index = play.draws("chatter"), round(_index_talked_of(world), 1)
        count = draws.integer(figures.chatter_posts.low, figures.chatter_posts.high)
        publish(play, [_post(index, None, figures, draws) for _ in range(count)])
        play.emit(next_chatter(world))


def _index_talked_of(world: World) -> float:
    if not world.scenario.switches.chatter_follows_readings:
        return world.business.economy_index
    return world.agenda.published.value if world.agenda.published else world.scenario.economy.start


def next_chatter(world: World) -> ChatterScheduled:
    """The event that schedules the next chatter."""
    gap = world.scenario.economy.chatter_gap_days
    return ChatterScheduled(world.day + Draws(world.dice.key("chatter gap", world.day)).integer(gap.low, gap.high))


def publication(reading: Reading, figures: Economy) -> ReadingPublished:
    """The event that publishes a reading, with its trend and its phase of the cycle."""
    if reading.value >= figures.peak_from and reading.change <= 0:
        phase = "peak"
    elif reading.change < 0:
        phase = "declining"
    else:
        phase = "trough" if reading.value < figures.trough_below else "recovering"
    return ReadingPublished(reading, _trend(reading.value, figures), phase)


def _trend(index: float, figures: Economy) -> str:
    return TRENDS[bisect_right(figures.trend_from, index)]


def _post(index: float, change: float | None, figures: Economy, draws: Draws) -> Post:
    return Post(
        "chatter" if change is None else "reading",
        draw_wording(draws),
        SENTIMENTS[bisect_right(figures.sentiment_from, index)],
        _trend(index, figures),
        figure=index,
        change=change or 0.0,
    )
