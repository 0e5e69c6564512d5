"""Competitors take no customers. Each launch raises, for good, the quality that everyone requires."""

from bisect import bisect_right

from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.social.posts import Post, draw_wording, publish
from ceosim.domain.state.agenda import Launch
from ceosim.domain.state.world import World
from ceosim.engine.clock import Process
from ceosim.engine.dice import Draws
from ceosim.engine.maths import clip, exp

SEVERITIES = ("minor", "moderate", "major", "transformative")


class CompetitorLaunched(Event):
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
        world.market.quality_shift += self.size
        world.market.uncopied_gain -= self.copied
        for group, figures in zip(world.groups, world.scenario.groups, strict=True):
            group.quality_shift += figures.competitor_reactivity * self.size
        for index, copied in self.copied_by_group.items():
            world.groups[index].quality_shift += copied
            world.groups[index].uncopied_gain -= copied


class ShockScheduled(Event):
    """An experimenter's extra launch, on a day still to be played. It moves no other launch."""

    launch: Launch

    def apply(self, world: World) -> None:
        world.agenda.shocks.append(self.launch)


def competitor(play: Play) -> Process:
    world, agenda = play.world, play.world.agenda
    while True:
        yield play.clock.next(Phase.COMPETITOR)
        if chance := _launch_chance(world):
            draws = play.draws("competitor")
            if draws.uniform() < chance:
                play.emit(_launch(play, draws))
        for shock in [shock for shock in agenda.shocks if shock.day == world.day]:
            play.emit(CompetitorLaunched(shock.size, scheduled=True))
        if agenda.last_launch and world.day - agenda.last_launch.day <= world.scenario.competitor.talk_days:
            publish(play, _talk(play, agenda.last_launch))


def _launch_chance(world: World) -> float:
    figures, day, horizon = world.scenario.competitor, world.day, world.scenario.days
    if not figures.enabled or not figures.first_day <= day <= horizon - figures.quiet_final_days:
        return 0.0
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
    copied = draws.uniform(figures.catch_up_share.low, figures.catch_up_share.high) * world.market.uncopied_gain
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
