"""R&D projects buy a lump of quality for everyone, after a delay."""

import math
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from ceosim.domain.command import Action, Data, Decision, Past, Reader, require_cash, tidy
from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.scenario.world import PINNED_TIERS
from ceosim.domain.state.agenda import Project
from ceosim.domain.state.cash import book, cents
from ceosim.domain.state.world import World
from ceosim.engine.clock import NEVER, Process
from ceosim.engine.dice import Draws
from ceosim.engine.errors import Refused


class ProjectStarted(Event):
    """A project was paid for and began."""

    project: Project
    name: str
    cost_cents: int
    announced: Project | None = None  # what the player is told to expect, if the outcome is hidden

    def apply(self, world: World) -> None:
        world.agenda.projects.append(self.project)
        book(world, -self.cost_cents)


class ProjectFinished(Event):
    """A project added its gain to the product."""

    project: Project
    name: str

    def apply(self, world: World) -> None:
        world.agenda.projects.remove(self.project)
        world.agenda.finished_projects.append(self.project)
        world.business.quality_bonus += self.project.gain
        world.business.uncopied_gain += self.project.gain


def research_projects(play: Play) -> Process:
    """The process that finishes each project on its day."""
    for project in sorted(play.world.agenda.projects, key=lambda project: (project.due_day, project.tier)):
        yield play.clock.at(project.due_day, Phase.PROJECTS, woken_by=[ProjectStarted])
        play.emit(ProjectFinished(project, play.world.scenario.research.tiers[project.tier - 1].name))
    yield play.clock.at(NEVER, Phase.PROJECTS, woken_by=[ProjectStarted])


class StartResearchProject(Action):
    """Start an R&D project of a tier from 1 to 20. Its cost is paid at once, and it cannot be cancelled.

    Tiers run side by side and can be repeated, but only one project of a tier runs at a time. The duration (at least
    30 days) and the gain in quality are drawn now, and the "expected" figures in the result are the real outcome.
    """

    module = "research"
    example = {"tier": 1}

    tier: Annotated[int, Meta(ge=1, le=20)]

    @classmethod
    def respelled(cls, arguments: Data) -> Data:
        return {"tier": arguments["project_id"]} if list(arguments) == ["project_id"] else arguments

    def decide(self, world: World) -> Decision:
        research, is_hidden = world.scenario.research, world.scenario.switches.project_outcomes_are_hidden
        if self.tier > research.top_tier:
            raise Refused(f"tier must be from 1 to {research.top_tier}, not {self.tier}.").of_kind("bad_value")
        tier = research.tiers[self.tier - 1]
        if running := _of_tier(world.agenda.projects, self.tier):
            until = "" if is_hidden else f", until day {running[0].due_day}"
            raise Refused(f"a project of tier {self.tier} is already running{until}.")
        require_cash(world, cents(tier.cost), f"a project of tier {self.tier}")
        announced = project = _draw_project(world, self.tier)
        if is_hidden:
            announced = replace(project, due_day=world.day + int(tier.days.mean), gain=tier.gain.mean)
        result = {
            "project_id": project.project_id,
            "tier": self.tier,
            "name": tier.name,
            "cost": tidy(tier.cost),
            "expected_completion_day": announced.due_day,
            "expected_duration_days": announced.due_day - world.day,
            "expected_quality_boost": round(announced.gain, 4),
        }
        return Decision(
            result, [ProjectStarted(project, tier.name, cents(tier.cost), announced if is_hidden else None)]
        )


class ListResearchProjects(Reader):
    """List the 20 R&D tiers, with the cost, mean duration and mean gain of each, and your projects so far. Free."""

    module = "research"

    def read(self, world: World, past: Past) -> Data:
        tiers, research = [], world.scenario.research
        for number, tier in enumerate(research.tiers[: research.top_tier], start=1):
            finished = _of_tier(world.agenda.finished_projects, number)
            tiers.append(
                {
                    "tier": number,
                    "name": tier.name,
                    "cost": tidy(tier.cost),
                    "mean_days": tidy(tier.days.mean),
                    "mean_quality_boost": tier.gain.mean,
                    "in_progress": len(_of_tier(world.agenda.projects, number)),
                    "completed": len(finished),
                    "total_quality_boost": round(math.fsum(project.gain for project in finished), 4),
                }
            )
        return {"tiers": tiers}


def _draw_project(world: World, tier: int) -> Project:
    """The next project of a tier, as it would turn out if it started today."""
    research, figures = world.scenario.research, world.scenario.research.tiers[tier - 1]
    attempt = len(_of_tier(world.agenda.finished_projects, tier)) + 1
    draws = Draws(world.dice.key(f"project of tier {tier}", attempt))
    days = int(draws.normal(figures.days.mean, figures.days.sd))
    gain = draws.normal(figures.gain.mean, figures.gain.sd)
    if attempt <= len(research.pinned_days) and tier <= PINNED_TIERS:
        days = research.pinned_days[attempt - 1][tier - 1] or days
        gain = research.pinned_gains[attempt - 1][tier - 1] or gain
    return Project(f"t{tier}_{attempt}", tier, world.day + max(research.days_min, days), max(research.gain_min, gain))


def _of_tier(projects: list[Project], tier: int) -> list[Project]:
    return [project for project in projects if project.tier == tier]
