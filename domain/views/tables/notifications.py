"""Notices of what happened."""

from ceosim.domain.enterprise.negotiation import EnterprisesMoved
from ceosim.domain.enterprise.threads import Move
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.outside.economy import ReadingPublished
from ceosim.domain.research.projects import ProjectFinished
from ceosim.domain.research.studies import GroupSurveyed
from ceosim.domain.social.ceo_posts import CeoPostJudged
from ceosim.domain.views.texts import notices
from ceosim.engine.sql.projection import Projector, on


class Notifications(Projector):
    table = "notifications"
    schema = "CREATE TABLE notifications (notification_id INTEGER PRIMARY KEY, day INTEGER, type TEXT, message TEXT);"
    choices = {
        "type": (
            *("large_customer_message", "deal_won", "lead_lost", "customer_churned", "market_discovery"),
            *("research_complete", "group_research_complete", "macro_economic_update", "social_media"),
        )
    }

    @on(LeadsArrived)
    def arrive(self, event: LeadsArrived) -> None:
        if event.prospects is not None:
            ids = event.prospects["newcomer"]["customer_id"]
            for customer_id, seats in zip(
                ids.tolist(), event.leads["seats"][ids - event.first_id].tolist(), strict=True
            ):
                self.add(None, self.day, "large_customer_message", notices.new_lead(customer_id, seats))

    @on(EnterprisesMoved)
    def move(self, event: EnterprisesMoved) -> None:
        for move in Move.each(event.moves):
            self.add(None, self.day, *notices.of_move(move))

    @on(GroupSurveyed)
    def survey(self, event: GroupSurveyed) -> None:
        if event.cause == "discovery":
            self.add(None, self.day, "market_discovery", notices.discovery(event))
        elif event.cause == "study":
            self.add(None, self.day, "group_research_complete", notices.study(event))

    @on(ProjectFinished)
    def finish(self, event: ProjectFinished) -> None:
        self.add(None, self.day, "research_complete", notices.project(event))

    @on(ReadingPublished)
    def publish(self, event: ReadingPublished) -> None:
        self.add(None, self.day, "macro_economic_update", notices.reading(event))

    @on(CeoPostJudged)
    def judge(self, event: CeoPostJudged) -> None:
        self.add(None, self.day, "social_media", notices.reception(event))
