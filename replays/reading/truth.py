"""What the player cannot see: the market as it really was, by day and group."""

from collections.abc import Container, Iterator

from ceosim.domain.command import Data
from ceosim.domain.customers.drift import PreferencesDrifted, monthly_shift
from ceosim.domain.day.closing import DayClosed, GroupDay
from ceosim.domain.day.interventions import ScenarioChanged
from ceosim.domain.leads.channels import ChannelsShifted
from ceosim.domain.leads.counts import market_size
from ceosim.domain.leads.surges import SurgeBegan, surge_factor
from ceosim.domain.names import CHANNELS, GROUP_COUNT, GROUP_INDEX, GROUPS
from ceosim.domain.outside.competitor import CompetitorLaunched, group_reaction
from ceosim.domain.outside.economy import EconomyMoved
from ceosim.domain.play import Event
from ceosim.domain.state.agenda import Surge
from ceosim.engine.errors import unknown_name
from ceosim.replays.reading.figures import logged_figures
from ceosim.replays.run.history import History

WORLD_COLUMNS = ("economy_index", "surge_factor", "competitor_launch", "competitor_total")

_READ: frozenset[type[Event]] = frozenset(
    {DayClosed, ScenarioChanged, ChannelsShifted, PreferencesDrifted, CompetitorLaunched, EconomyMoved, SurgeBegan}
)


def truth(history: History, days: Container[int] | None = None, group: str | None = None) -> Iterator[Data]:
    """A row for each day and group, undiscovered groups included, as the day closed."""
    if group is not None and str(group).upper() not in GROUP_INDEX:
        raise unknown_name("group", group, GROUPS)
    indexes = range(GROUP_COUNT) if group is None else [GROUP_INDEX[group.upper()]]
    market = _Market(history)
    for day, event in history.events(_READ):
        market.note(day, event)
        if isinstance(event, DayClosed) and (days is None or day in days):
            world, census = market.world(day), {row.group: row for row in GroupDay.each(event.groups)}
            for index in indexes:
                row = {"day": day} | market.group(day, index, census.get(index)) | world
                yield {name: round(value, 6) if isinstance(value, float) else value for name, value in row.items()}


class _Market:
    """A day's census holds only the known groups, so the others are followed through the events that move them."""

    def __init__(self, history: History) -> None:
        figures = self._figures = logged_figures(history.start)
        self._economy_index, self._first_reputation = figures.economy.start, figures.start.reputation
        self._yields = [list(group.leads_per_1000_usd) for group in figures.groups]
        self._floor_shifts, self._budget_shifts = [0.0] * GROUP_COUNT, [0.0] * GROUP_COUNT
        self._launches: dict[int, float] = {}
        self._surges: list[Surge] = []

    def note(self, day: int, event: Event) -> None:
        match event:
            case EconomyMoved():
                self._economy_index = event.index
            case SurgeBegan():
                self._surges.append(event.surge)
            case ChannelsShifted():
                self._yields = event.by_group["leads_per_1000_usd"].tolist()
            case ScenarioChanged():
                self._figures = logged_figures(event)
            case CompetitorLaunched():
                self._launches[day] = self._launches.get(day, 0.0) + event.size
                for index, group in enumerate(self._figures.groups):
                    self._floor_shifts[index] += event.size + group_reaction(group.competitor_reactivity, event.size)
            case PreferencesDrifted():
                for index, group in enumerate(self._figures.groups):
                    self._floor_shifts[index] += monthly_shift(group.market_quality_drift)
                    self._budget_shifts[index] += monthly_shift(group.market_budget_drift)

    def world(self, day: int) -> Data:
        surge = surge_factor(self._surges, day)
        values = self._economy_index, surge, self._launches.get(day, 0.0), sum(self._launches.values(), 0.0)
        return dict(zip(WORLD_COLUMNS, values, strict=True))

    def group(self, day: int, index: int, seen: GroupDay | None) -> Data:
        figures, yields = self._figures.groups[index], self._yields[index]
        floor = seen.quality_floor if seen else figures.quality_floor[0] + self._floor_shifts[index]
        return {
            "group": GROUPS[index],
            "name": figures.name,
            "discovered": seen is not None,
            "subscribers": seen.subscribers if seen else 0,
            "satisfaction": seen.satisfaction if seen and seen.subscribers else None,
            "reputation": seen.reputation if seen else self._first_reputation,
            "quality": seen.quality if seen else None,
            "quality_floor": floor,
            "quality_ceiling": floor + figures.quality_span[0],
            "budget": figures.budget[0] + self._budget_shifts[index],
            "market_size": round(market_size(figures.market_size, figures.market_growth, day)),
            "best_channel": CHANNELS[yields.index(max(yields))],
            **{f"yield_{channel}": leads for channel, leads in zip(CHANNELS, yields, strict=True)},
        }
