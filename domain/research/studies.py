"""Finding hidden groups, and studying known ones."""

from typing import Annotated, Literal

from msgspec import Meta

from ceosim.domain.command import Action, Decision, require_cash, require_known_groups
from ceosim.domain.leads.counts import market_size
from ceosim.domain.names import GROUP_INDEX, GROUPS
from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.state.agenda import Study
from ceosim.domain.state.business import Survey
from ceosim.domain.state.cash import book, cents
from ceosim.domain.state.world import World
from ceosim.engine.clock import NEVER, Process
from ceosim.engine.dice import Draws
from ceosim.engine.errors import Refused

Cause = Literal["start", "discovery", "study"]


class MarketSearched(Event):
    """A search for a hidden group was paid for, whether or not it found one."""

    cost_cents: int
    found_group: int | None

    def apply(self, world: World) -> None:
        world.agenda.discovery_attempts += 1
        book(world, -self.cost_cents)


class StudyStarted(Event):
    """A study of a group was paid for and began."""

    study: Study
    cost_cents: int

    def apply(self, world: World) -> None:
        world.agenda.studies.append(self.study)
        book(world, -self.cost_cents)


class GroupSurveyed(Event):
    """What a look at a group found. Only the group, its name, the level and the cause are visible."""

    group: int
    name: str
    level: int
    cause: Cause
    noise_key: int
    budget: float
    quality_floor: float
    market_size: float

    def apply(self, world: World) -> None:
        group = world.groups[self.group]
        count = group.survey.count + 1
        group.survey = Survey(self.level, count, self.noise_key, self.budget, self.quality_floor, self.market_size)
        world.use_surveys()
        world.agenda.studies = [study for study in world.agenda.studies if study.group != self.group]


def survey(world: World, index: int, level: int, cause: Cause) -> GroupSurveyed:
    """The event for a look at a group as it stands today."""
    group, figures = world.groups[index], world.scenario.groups[index]
    return GroupSurveyed(
        index,
        figures.name,
        level,
        cause,
        noise_key=world.dice.key(f"survey of {GROUPS[index]}", group.survey.count),
        budget=figures.budget.mean + group.budget_shift,
        quality_floor=figures.quality_floor.mean + world.business.quality_shift + group.quality_shift,
        market_size=market_size(figures.market_size, figures.market_growth, world.day),
    )


def group_studies(play: Play) -> Process:
    """The process that finishes each study on its day."""
    for study in sorted(play.world.agenda.studies, key=lambda study: (study.due_day, study.group)):
        yield play.clock.at(study.due_day, Phase.STUDIES, woken_by=[StudyStarted])
        play.emit(survey(play.world, study.group, study.level, "study"))
    yield play.clock.at(NEVER, Phase.STUDIES, woken_by=[StudyStarted])


class ResearchMarket(Action):
    """Pay $25,000 for a 30% chance of discovering a hidden customer group, which can be used at once.

    The fee is charged on a miss too, and even when no group is left to find. Returns `discovered_group_id` on a hit,
    and `cost` on a miss.
    """

    module = "market"

    def decide(self, world: World) -> Decision:
        discovery = world.scenario.discovery
        cost_cents = cents(discovery.cost)
        require_cash(world, cost_cents, "market research")
        hidden = [index for index, group in enumerate(world.groups) if not group.survey.level]
        draws = Draws(world.dice.key("discovery", world.agenda.discovery_attempts))
        if draws.uniform() >= discovery.chance or not hidden:
            return Decision({"cost": discovery.cost}, [MarketSearched(cost_cents, None)])
        found = hidden[draws.integer(0, len(hidden) - 1)]
        events = [MarketSearched(cost_cents, found), survey(world, found, 1, "discovery")]
        return Decision({"discovered_group_id": GROUPS[found]}, events)


class ResearchGroup(Action):
    """Study a known group, to sharpen and update what `get_group_insights` says of it. Paid at once.

    By `target_level`: 2 costs $60,000 and takes 3 days, 3 $175,000 and 5 days, 4 $350,000 and 7 days, 5 $700,000 and
    10 days. Levels may be skipped. The default is the present level, or 2 if that is higher, so from level 2 on it buys
    a refresh at the full price. One study of a group runs at a time.
    """

    module = "market"
    example = {"group_id": "S1", "target_level": 2}

    group_id: str
    target_level: Annotated[int, Meta(ge=2, le=5)] | None = None

    def decide(self, world: World) -> Decision:
        require_known_groups(world, [self.group_id], "group_id")
        index = GROUP_INDEX[self.group_id]
        present = world.groups[index].survey.level
        level = self.target_level or max(2, present)
        if level < present:
            cause = f"target_level {level} is below the present level of {self.group_id}, which is {present}."
            raise Refused(cause).about("target_level")
        if running := [study for study in world.agenda.studies if study.group == index]:
            cause = f"a study of {self.group_id} is already running, until day {running[0].due_day}."
            raise Refused(cause).about("group_id")
        figures = world.scenario.discovery.levels[level - 1]
        require_cash(world, cents(figures.cost), f"a study at level {level}")
        study = Study(index, level, world.day + figures.days)
        result = {
            "group_id": self.group_id,
            "new_level": level,
            "expected_completion_day": study.due_day,
            "is_refresh": level == present,
        }
        return Decision(result, [StudyStarted(study, cents(figures.cost))])
