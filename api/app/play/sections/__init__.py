"""The screen's sections, by the name that the address gives each."""

from ceosim.api.app.forms.wording import tool_title
from ceosim.api.app.pieces import SqlConsole, card
from ceosim.api.app.play.company import Company
from ceosim.api.app.play.desk import Desk
from ceosim.api.app.play.section import Section, action_form, setting_card, tool_card
from ceosim.api.app.play.sections import feed, guide, inbox, market, overview, research, settings

# A step takes the memo and the forecast, and code is for players who write it.
_NOT_FORMS = ("next_day", "next_week", "log_rationale", "log_forecast")


def other_tools(company: Company) -> list[str]:
    """The actions that no section knows. Each still gets a form, from its definition."""
    placed = {*_NOT_FORMS, *(tool for section in SECTIONS.values() for tool in section.tools)}
    return [
        name
        for name, tool in company.tools.items()
        if name not in placed and not tool["reads_only"] and tool["module"] != "scripts"
    ]


def _draw_other_tools(desk: Desk, _: None) -> None:
    for tool in other_tools(desk.company):
        if tool in desk.company.settings:
            setting_card(desk, tool)
        else:
            with tool_card(desk, tool):
                action_form(desk, tool, tool_title(tool), lambda result: f"Done: {result}")


def _draw_console(desk: Desk, _: None) -> None:
    with card("Ask the company's tables", "They hold all that you can know of the company. Asking is free."):
        SqlConsole(desk.run)


SECTIONS: dict[str, Section] = {
    "overview": overview.SECTION,
    "plans": settings.PLANS,
    "spending": settings.SPENDING,
    "service": settings.SERVICE,
    "research": research.SECTION,
    "market": market.SECTION,
    "inbox": inbox.SECTION,
    "feed": feed.SECTION,
    "sql": Section("SQL", _draw_console),
    "more": Section("More", _draw_other_tools),
    "guide": guide.SECTION,
}
