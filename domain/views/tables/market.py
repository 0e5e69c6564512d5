"""What the company has learnt of its market."""

from ceosim.domain.day.opening import RunStarted
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.leads.counts import Batch
from ceosim.domain.names import CHANNELS, GROUPS
from ceosim.domain.outside.economy import TRENDS, ReadingPublished
from ceosim.domain.research.studies import GroupSurveyed, MarketSearched
from ceosim.engine.sql.projection import Projector, on


class AdChannelLeads(Projector):
    table = "ad_channel_leads"
    schema = """
        CREATE TABLE ad_channel_leads (
            id INTEGER PRIMARY KEY, day INTEGER, channel_id TEXT, group_id TEXT, leads_generated INTEGER, spend REAL);
    """
    choices = {"channel_id": CHANNELS, "group_id": GROUPS}

    @on(LeadsArrived)
    def arrive(self, event: LeadsArrived) -> None:
        for batch in Batch.each(event.batches):
            if batch.spend > 0:
                self.add(None, self.day, CHANNELS[batch.source], GROUPS[batch.group], batch.count, batch.spend)


class GroupInfoLevels(Projector):
    table = "group_info_levels"
    schema = """
        CREATE TABLE group_info_levels (
            group_id TEXT PRIMARY KEY, info_level INTEGER, is_discoverable INTEGER, discovered_day INTEGER,
            last_research_day INTEGER);
    """
    choices = {"group_id": GROUPS}

    _CHANGES = {
        "start": "is_discoverable = 0, discovered_day = ?2",
        "discovery": "discovered_day = ?2",
        "study": "last_research_day = ?2",
    }

    @on(RunStarted)
    def start(self, event: RunStarted) -> None:
        for group_id in GROUPS:
            self.add(group_id, 0, 1, None, None)

    @on(GroupSurveyed)
    def survey(self, event: GroupSurveyed) -> None:
        sql = f"UPDATE group_info_levels SET info_level = ?1, {self._CHANGES[event.cause]} WHERE group_id = ?3"
        self.execute(sql, event.level, self.day, GROUPS[event.group])


class SegmentDiscovery(Projector):
    table = "segment_discovery"
    schema = """
        CREATE TABLE segment_discovery (
            id INTEGER PRIMARY KEY, day INTEGER, cost REAL, success INTEGER, discovered_group_id TEXT);
    """
    choices = {"discovered_group_id": GROUPS}

    @on(MarketSearched)
    def search(self, event: MarketSearched) -> None:
        found = None if event.found_group is None else GROUPS[event.found_group]
        self.add(None, self.day, event.cost_cents / 100, found is not None, found)


class MacroeconomicConditions(Projector):
    table = "macroeconomic_conditions"
    schema = """
        CREATE TABLE macroeconomic_conditions (
            day INTEGER PRIMARY KEY, pmi_value REAL, pmi_trend TEXT, pmi_change REAL, cycle_phase TEXT,
            description TEXT);
    """
    choices = {"pmi_trend": TRENDS, "cycle_phase": ("peak", "declining", "trough", "recovering")}

    @on(ReadingPublished)
    def publish(self, event: ReadingPublished) -> None:
        self.add(event.reading.day, *event.shown().values())
