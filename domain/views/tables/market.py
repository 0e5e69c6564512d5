"""What the company has learnt of its market."""

from ceosim.domain.day.opening import RunStarted
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.leads.counts import Batch
from ceosim.domain.names import CHANNELS, GROUPS
from ceosim.domain.outside.economy import ReadingPublished
from ceosim.domain.research.studies import GroupSurveyed, MarketSearched
from ceosim.domain.views.tables.shapes import SHAPES
from ceosim.engine.sql.projection import Projector, on


class AdChannelLeadsProjector(Projector):
    """Keeps `ad_channel_leads`."""

    shape = SHAPES["ad_channel_leads"]

    @on(LeadsArrived)
    def arrive(self, event: LeadsArrived) -> None:
        for batch in Batch.each(event.batches):
            if batch.spend > 0:
                self.add(
                    day=self.day,
                    channel_id=CHANNELS[batch.source],
                    group_id=GROUPS[batch.group],
                    leads_generated=batch.count,
                    spend=batch.spend,
                )


class GroupInfoLevelsProjector(Projector):
    """Keeps `group_info_levels`."""

    shape = SHAPES["group_info_levels"]

    _CHANGES = {
        "start": "is_discoverable = 0, discovered_day = ?2",
        "discovery": "discovered_day = ?2",
        "study": "last_research_day = iif(info_level < ?1, ?2, last_research_day)",
    }

    @on(RunStarted)
    def start(self, event: RunStarted) -> None:
        for group_id in GROUPS:
            self.add(group_id=group_id, info_level=0, is_discoverable=1)

    @on(GroupSurveyed)
    def survey(self, event: GroupSurveyed) -> None:
        sql = f"UPDATE group_info_levels SET info_level = ?1, {self._CHANGES[event.cause]} WHERE group_id = ?3"
        self.execute(sql, event.level, self.day, GROUPS[event.group])


class SegmentDiscoveryProjector(Projector):
    """Keeps `segment_discovery`."""

    shape = SHAPES["segment_discovery"]

    @on(MarketSearched)
    def search(self, event: MarketSearched) -> None:
        found = None if event.found_group is None else GROUPS[event.found_group]
        self.add(day=self.day, cost=event.cost_cents / 100, success=found is not None, discovered_group_id=found)


class MacroeconomicConditionsProjector(Projector):
    """Keeps `macroeconomic_conditions`."""

    shape = SHAPES["macroeconomic_conditions"]

    @on(ReadingPublished)
    def publish(self, event: ReadingPublished) -> None:
        self.add(day=event.reading.day, **event.shown())
