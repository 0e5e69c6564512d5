"""Notices of what happened."""

from ceosim.domain.day.interventions import ScenarioChanged
from ceosim.domain.day.opening import RunStarted
from ceosim.domain.enterprise.negotiation import EnterprisesMoved
from ceosim.domain.enterprise.threads import Move
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.outside.economy import ReadingPublished
from ceosim.domain.research.projects import ProjectFinished
from ceosim.domain.research.studies import GroupSurveyed
from ceosim.domain.social.ceo_posts import CeoPosted, CeoPostJudged
from ceosim.domain.views.tables.shapes import SHAPES
from ceosim.domain.views.texts import notices
from ceosim.domain.views.texts.context import is_switched_on
from ceosim.engine.sql.projection import Projector, on


class NotificationsProjector(Projector):
    """Keeps `notifications`."""

    shape = SHAPES["notifications"]
    private_schema = "CREATE TABLE $ceo_post_notice AS SELECT 0 AS hides_scores, '' AS content;"

    @on(RunStarted, ScenarioChanged)
    def note_switch(self, event: RunStarted | ScenarioChanged) -> None:
        self.execute("UPDATE $ceo_post_notice SET hides_scores = ?", is_switched_on("post_notices_hide_scores", event))

    @on(CeoPosted)
    def note_content(self, event: CeoPosted) -> None:
        self.execute("UPDATE $ceo_post_notice SET content = ?", event.content)

    @on(LeadsArrived)
    def arrive(self, event: LeadsArrived) -> None:
        if event.prospects is not None:
            ids = event.prospects["newcomer"]["customer_id"]
            for customer_id, seats in zip(
                ids.tolist(), event.leads["seats"][ids - event.first_id].tolist(), strict=True
            ):
                self.add(day=self.day, type="large_customer_message", message=notices.new_lead(customer_id, seats))

    @on(EnterprisesMoved)
    def move(self, event: EnterprisesMoved) -> None:
        for move in Move.each(event.moves):
            kind, message = notices.of_move(move)
            self.add(day=self.day, type=kind, message=message)

    @on(GroupSurveyed)
    def survey(self, event: GroupSurveyed) -> None:
        if event.cause == "discovery":
            self.add(day=self.day, type="market_discovery", message=notices.discovery(event))
        elif event.cause == "study":
            self.add(day=self.day, type="group_research_complete", message=notices.study(event))

    @on(ProjectFinished)
    def finish(self, event: ProjectFinished) -> None:
        self.add(day=self.day, type="research_complete", message=notices.project(event))

    @on(ReadingPublished)
    def publish(self, event: ReadingPublished) -> None:
        self.add(day=self.day, type="macro_economic_update", message=notices.reading(event))

    @on(CeoPostJudged)
    def judge(self, event: CeoPostJudged) -> None:
        [(hides_scores, content)] = self.execute("SELECT * FROM $ceo_post_notice")
        message = notices.views_alone(event, content) if hides_scores else notices.reception(event)
        self.add(day=self.day, type="social_media", message=message)
