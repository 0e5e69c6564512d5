"""Support issues."""

from ceosim.domain.enterprise.tools import ThreadsRejected
from ceosim.domain.names import GROUPS
from ceosim.domain.service.issues import SupportWorked
from ceosim.domain.views.tables.event_rows import DEPARTURES, Departures, leavers
from ceosim.domain.views.tables.shapes import SHAPES
from ceosim.engine.sql.projection import Projector, appending, name_at, on
from ceosim.engine.sql.shape import View


class IssuesProjector(Projector):
    """Keeps `issues`.

    SQLite builds no temporary index on a column that leads a partial one, so joins need the whole index beside it.
    """

    shape = SHAPES["issues"]
    private_schema = """
        CREATE TABLE $issues (
            @customer_id, @group_id, @open_day, @status, @resolved_day, @resolution_type, @issue_id PRIMARY KEY);
        CREATE INDEX $issues_by_customer ON $issues (customer_id);
        CREATE INDEX $open_issues ON $issues (customer_id) WHERE status = 'open';
        CREATE TABLE $rejected (@customer_id PRIMARY KEY, last_day INTEGER);
        CREATE TABLE $issues_today AS SELECT 0 AS day;
    """
    view = View(
        "$issues", {"days_open": "CAST(coalesce(resolved_day, (SELECT day FROM $issues_today)) - open_day AS INTEGER)"}
    )

    _OPEN = appending(
        "$issues", customer_id="customer_id", group_id=name_at("group_index", GROUPS), open_day=":day", status="'open'"
    )
    _RESOLVE = """UPDATE $issues SET status = 'resolved', resolved_day = :day, resolution_type = :resolution
        WHERE status = 'open' AND customer_id IN (SELECT value FROM each)"""
    _RESOLVE_REJECTED = """UPDATE $issues SET status = 'resolved', resolution_type = 'subscription_ended',
        resolved_day = (SELECT last_day FROM $rejected WHERE customer_id = $issues.customer_id)
        WHERE status = 'open' AND customer_id IN (SELECT customer_id FROM $rejected WHERE last_day <= ?)"""

    @on(SupportWorked)
    def work(self, event: SupportWorked) -> None:
        self.execute_over(self._RESOLVE, event.fixed["customer_id"], day=self.day, resolution="ops_resolved")
        order = event.opened["customer_id"].argsort(kind="stable")  # issues are numbered in the order of customers
        opened = {"customer_id": event.opened["customer_id"][order], "group_index": event.opened["group"][order]}
        self.execute_over(self._OPEN, opened, day=self.day)

    @on(*DEPARTURES)
    def leave(self, event: Departures) -> None:
        if event.later_names and isinstance(event, ThreadsRejected):  # these issues close with the next day's others
            self.execute_over("INSERT INTO $rejected SELECT value, :day + 1 FROM each", leavers(event), day=self.day)
        else:
            resolution = "subscription_ended" if event.later_names else "customer_left"
            self.execute_over(self._RESOLVE, leavers(event), day=self.day, resolution=resolution)

    def caught_up(self) -> None:
        self.execute(self._RESOLVE_REJECTED, self.head_day)
        self.execute("DELETE FROM $rejected WHERE last_day <= ?", self.head_day)
        self.execute("UPDATE $issues_today SET day = ?", self.head_day)
