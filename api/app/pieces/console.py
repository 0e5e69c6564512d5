"""The SQL console."""

from collections.abc import Callable
from functools import cache, partial
from inspect import getdoc

from nicegui import ui

from ceosim.api import Refused
from ceosim.api.app.folder import SavedRun
from ceosim.api.app.pieces.basics import box, button, field, notice, refusal_notice, text
from ceosim.api.app.pieces.tables import Column, rows_table
from ceosim.api.app.work import off_loop
from ceosim.api.results import QueryResult

EXAMPLES = {
    "Money by category": (
        "SELECT category, ROUND(SUM(amount)) AS dollars\nFROM ledger\nGROUP BY category\nORDER BY dollars"
    ),
    "Subscribers by group": (
        "SELECT group_id, plan, COUNT(*) AS subscribers\nFROM subscriptions JOIN customers USING (customer_id)\n"
        "WHERE status = 'subscribed'\nGROUP BY group_id, plan"
    ),
    "Cost of a lead": (
        "SELECT channel_id, group_id, SUM(leads_generated) AS leads,\n"
        "  ROUND(SUM(spend) / SUM(leads_generated), 2) AS dollars_a_lead\n"
        "FROM ad_channel_leads\nGROUP BY channel_id, group_id"
    ),
    "Service health": "SELECT *\nFROM service_day\nORDER BY day DESC\nLIMIT 14",
    "Latest posts": "SELECT day, content\nFROM social_media_posts\nORDER BY post_id DESC\nLIMIT 20",
}


class SqlConsole:
    """An editor, examples and the schema. Queries see the tables as of `day()`, or as they stand if that is None."""

    def __init__(self, run: SavedRun, day: Callable[[], int | None] = lambda: None) -> None:
        self._run, self._day = run, day
        with box("console"):
            with box("stack console-main"):
                with box("cluster").props("role=group aria-label=Examples"):
                    for name, sql in EXAMPLES.items():
                        button(name, partial(self.ask, sql)).classes("small")
                self._editor = field(ui.textarea("SQL", value=next(iter(EXAMPLES.values()))))
                self._editor.classes("code").props("spellcheck=false autogrow")
                for keys in ("ctrl", "meta"):
                    self._editor.on(f"keydown.{keys}.enter", lambda: self.ask(), args=[])
                with box("cluster"):
                    self._button = button("Run query", lambda: self.ask(), "primary")
                    text("or Ctrl+Enter", "soft")
                self._answer = box("stack").props("aria-live=polite")
            self._schema = box("schema", "aside").props("aria-label=Tables")
        ui.timer(0, self._show_schema, once=True)

    async def ask(self, sql: str | None = None) -> None:
        """Run the editor's query, or put another in its place and run that."""
        if sql is not None:
            self._editor.set_value(sql)
        if self._button.props.get("loading"):
            return
        asked, day = self._editor.value or "", self._day()
        self._button.props["loading"] = True
        try:
            answer = await self._run.query(asked, day)
        except Refused as refusal:
            with self._answer.clear():
                refusal_notice(refusal)
        else:
            with self._answer.clear():
                _show_answer(answer, day)
        finally:
            self._button.props["loading"] = False

    async def _show_schema(self) -> None:
        tables = await off_loop(_schema)
        with self._schema:
            text("Tables", tag="h3")
            for name, (meaning, columns) in tables.items():
                with box(tag="details") as details:
                    text(name, tag="summary")
                details.on("toggle.once", partial(_describe, details, meaning, columns), args=[])


def _describe(details: ui.element, meaning: str, columns: dict[str, str]) -> None:
    with details:
        text(meaning, "soft", "p")
        with box(tag="dl"):
            for column, description in columns.items():
                text(column, tag="dt")
                text(description, tag="dd")


def _show_answer(answer: QueryResult, day: int | None) -> None:
    count = answer["row_count"]
    words = f"{'The first ' if answer.get('truncated') else ''}{count:,} row{'' if count == 1 else 's'}"
    text(words + ("" if day is None else f", as of day {day}"), "soft")
    if hint := answer.get("hint"):
        notice(hint)
    if count:
        rows_table(answer["rows"], [Column(name, name) for name in dict.fromkeys(answer["columns"])])


@cache
def _schema() -> dict[str, tuple[str, dict[str, str]]]:
    """Each table's meaning, and that of its columns."""
    from ceosim.api import tables  # which is slow to load

    models = [getattr(tables, name) for name in tables.__all__]
    return {
        model.__tablename__: (
            getdoc(model) or "",
            {name: column.description for name, column in model.model_fields.items()},
        )
        for model in models
    }
