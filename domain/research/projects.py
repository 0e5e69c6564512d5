"""R&D projects buy a lump of quality for everyone, after a delay."""

import math
from typing import Annotated

from msgspec import Meta

from ceosim.domain.command import Action, Data, Decision, Past, Reader, require_cash, tidy
from ceosim.domain.play import Event, Phase, Play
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
        research = world.scenario.research
        tier = research.tiers[self.tier - 1]
        if running := _of_tier(world.agenda.projects, self.tier):
            raise Refused(f"a project of tier {self.tier} is already running, until day {running[0].due_day}.")
        require_cash(world, cents(tier.cost), f"a project of tier {self.tier}")
        attempt = len(_of_tier(world.agenda.finished_projects, self.tier)) + 1
        draws = Draws(world.dice.key(f"project of tier {self.tier}", attempt))
        days = max(research.days_min, int(draws.normal(tier.days.mean, tier.days.sd)))
        gain = max(research.gain_min, draws.normal(tier.gain.mean, tier.gain.sd))
        project = Project(f"t{self.tier}_{attempt}", self.tier, world.day + days, gain)
        result = {
            "project_id": project.project_id,
            "tier": self.tier,
            "name": tier.name,
            "cost": tidy(tier.cost),
            "expected_completion_day": project.due_day,
            "expected_duration_days": days,
            "expected_quality_boost": round(gain, 4),
        }
        return Decision(result, [ProjectStarted(project, tier.name, cents(tier.cost))])


class ListResearchProjects(Reader):
    """List the 20 R&D tiers, with the cost, mean duration and mean gain of each, and your projects so far. Free."""

    module = "research"

    def read(self, world: World, past: Past) -> Data:
        tiers = []
        for number, tier in enumerate(world.scenario.research.tiers, start=1):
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


def _of_tier(projects: list[Project], tier: int) -> list[Project]:
    return [project for project in projects if project.tier == tier]
