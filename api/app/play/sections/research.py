"""R&D projects: those on offer, and those that have been started."""

from ceosim.api import Simulation, format_money
from ceosim.api.app.pieces import Column, card, rows_table
from ceosim.api.app.play.company import Data, rows_of
from ceosim.api.app.play.desk import Desk
from ceosim.api.app.play.section import Section, action_form, tool_card

_TOOL = "start_research_project"
_GAIN = "+{:.3f}".format


def _read(sim: Simulation, desk: Desk) -> tuple[list[Data], list[Data]]:
    projects = rows_of(sim, "SELECT * FROM research_projects ORDER BY started_day DESC, tier")
    return sim.research.list_research_projects()["tiers"], projects


def _draw(desk: Desk, found: tuple[list[Data], list[Data]]) -> None:
    tiers, projects = {tier["tier"]: tier for tier in found[0]}, found[1]

    def question(arguments: Data) -> str:
        tier = tiers[arguments["tier"]]
        return f"Pay {format_money(tier['cost'])} now for “{tier['name']}”? It cannot be cancelled."

    def outcome(project: Data) -> str:
        return f"“{project['name']}” has started, and is expected on day {project['expected_completion_day']:,}."

    with tool_card(desk, _TOOL, "Start an R&D project"):
        action_form(desk, _TOOL, "Start the project", outcome, question)
    if projects:
        rows = [
            project
            | {
                "name": tiers[project["tier"]]["name"],
                "status": "Done" if project["status"] == "completed" else "Running",
            }
            | {"quality_boost_applied": project["quality_boost_applied"] or None}
            for project in projects
        ]
        columns = [
            Column("name", "Project"),
            Column("status", "Status"),
            Column("started_day", "Started on day"),
            Column("expected_completion_day", "Expected on day"),
            Column("expected_quality_boost", "Quality expected", _GAIN),
            Column("quality_boost_applied", "Quality gained", _GAIN),
        ]
        with card("Your projects"):
            rows_table(rows, columns, page_rows=10)
    durations = _durations(desk.company.tools[_TOOL]["description"])
    columns = [
        Column("tier", "Tier"),
        Column("name", "Project"),
        Column("cost", "Cost", format_money),
        Column("mean_quality_boost", "Quality, on average", _GAIN),
        Column("average", "Days, on average"),
        Column("usual", "8 in 10 take"),
    ]
    with card("Projects on offer", "For steady gains in quality instead, set Development in Spending."):
        rows_table([tier | durations[number] for number, tier in tiers.items()], columns, page_rows=20)


def _durations(manual: str) -> dict[int, Data]:
    """Each tier's real spread of days, which only the manual's table gives."""
    rows = [line.strip("| ").split(" | ") for line in manual.splitlines() if line.startswith("| ")]
    return {int(tier): {"average": int(average), "usual": f"{usual} days"} for tier, *_, average, usual in rows[1:]}


SECTION = Section("Research", _draw, _read, (_TOOL,))
