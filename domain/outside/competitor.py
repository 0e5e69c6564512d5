"""Competitors take no customers. Each launch raises, for good, the quality that everyone requires."""

from bisect import bisect_right

from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.social.posts import Post, draw_wording, publish
from ceosim.domain.state.agenda import Launch
from ceosim.domain.state.world import World
from ceosim.engine.clock import NEVER, Process
from ceosim.engine.dice import Draws
from ceosim.engine.maths import clip, exp

SEVERITIES = ("minor", "moderate", "major", "transformative")


def group_reaction(reactivity: float, launch_size: float) -> float:
    """What a launch adds to one group's required quality, on top of its size, which it adds to everyone's."""
    return reactivity * launch_size


class CompetitorLaunched(Event):
    """A competitor's launch raised the quality that everyone requires by its size."""

    size: float
    copied: float = 0.0  # taken from the company's shared gains
    copied_by_group: dict[int, float] = {}  # taken from its targeted gains, and added to those groups' requirements
    scheduled: bool = False

    def apply(self, world: World) -> None:
        launch = world.agenda.last_launch = Launch(world.day, self.size)
        if self.scheduled:
            world.agenda.shocks.remove(launch)
        else:
            world.agenda.last_drawn_launch_day = world.day
        world.business.quality_shift += self.size
        world.business.uncopied_gain -= self.copied
        for group, figures in zip(world.groups, world.scenario.groups, strict=True):
            group.quality_shift += group_reaction(figures.competitor_reactivity, self.size)
        for index, copied in self.copied_by_group.items():
            world.groups[index].quality_shift += copied
            world.groups[index].uncopied_gain -= copied


class ShockScheduled(Event):
    """An experimenter's extra launch, on a day still to be played. It moves no other launch."""

    launch: Launch

    def apply(self, world: World) -> None:
        world.agenda.shocks.append(self.launch)


def competitor(play: Play) -> Process:
    """The process that makes launches, drawn or scheduled, and the posts that follow each."""
    world, agenda = play.world, play.world.agenda
    launch_day, draws = _next_launch(world)
    while True:
        days = [launch_day, *(shock.day for shock in agenda.shocks if shock.day > world.day)]
        if agenda.last_launch and world.day - agenda.last_launch.day < world.scenario.competitor.talk_days:
            days.append(world.day + 1)
        yield play.clock.at(min(days), Phase.COMPETITOR, woken_by=[ShockScheduled])
        if world.day == launch_day:
            play.emit(_launch(play, draws))
            launch_day, draws = _next_launch(world)
        for shock in [shock for shock in agenda.shocks if shock.day == world.day]:
            play.emit(CompetitorLaunched(shock.size, scheduled=True))
        if agenda.last_launch and world.day - agenda.last_launch.day <= world.scenario.competitor.talk_days:
            publish(play, _talk(play, agenda.last_launch))


def _next_launch(world: World) -> tuple[int, Draws]:
    """Its day, which is `NEVER` if there is to be none, and that day's luck."""
    figures = world.scenario.competitor
    last_day = world.scenario.days - figures.quiet_final_days if figures.enabled else 0
    for day in range(max(world.day + 1, figures.first_day), last_day + 1):
        draws = Draws(world.dice.key("competitor", day))
        if draws.uniform() < _launch_chance(world, day):
            return day, draws
    return NEVER, Draws(0)


def _launch_chance(world: World, day: int) -> float:
    figures, horizon = world.scenario.competitor, world.scenario.days
    if day >= horizon // 2:
        return 1 / figures.mean_gap_days
    if day == world.agenda.last_drawn_launch_day + 1:
        return 0.0
    return 1 / (figures.first_half_gap_factor * figures.mean_gap_days)


def _launch(play: Play, draws: Draws) -> CompetitorLaunched:
    """Its size is the competitor's own progress, or a share of what the company is ahead by if that is more."""
    world, figures = play.world, play.world.scenario.competitor
    progress = (world.day - 1) / max(1, world.scenario.days - figures.quiet_final_days - 1)
    own = exp(draws.normal(figures.log_size.mean, figures.log_size.sd))
    own = clip(own, figures.size_limits.low, figures.size_limits.high)
    own *= figures.ramp.low + (figures.ramp.high - figures.ramp.low) * progress
    copied = draws.uniform(figures.catch_up_share.low, figures.catch_up_share.high) * world.business.uncopied_gain
    shares, key = figures.group_catch_up_share, play.key("group catch-up")
    by_group = {
        index: Draws(key, index).uniform(shares.low, shares.high) * group.uncopied_gain
        for index, group in enumerate(world.groups)
        if group.uncopied_gain > 0
    }
    return CompetitorLaunched(max(own, copied), copied if copied > own else 0.0, by_group)


def _talk(play: Play, launch: Launch) -> list[Post]:
    figures, draws = play.world.scenario.competitor, play.draws("competitor's posts")
    size = launch.size * draws.uniform(figures.perceived_size.low, figures.perceived_size.high)
    severity = SEVERITIES[bisect_right(figures.severity_from, size)]
    return [
        Post("competitor", draw_wording(draws), subject=severity, figure=round(size, 4))
        for _ in range(figures.posts_per_day)
    ]
