"""The customer groups: what is known of each, and paying to know more."""

from typing import NamedTuple

from ceosim.api import Simulation, format_money
from ceosim.api.app.forms.draft import choices
from ceosim.api.app.forms.form import choice_field
from ceosim.api.app.forms.wording import for_people
from ceosim.api.app.pieces import Column, box, card, rows_table, text
from ceosim.api.app.play.company import Data, counted, rows_of
from ceosim.api.app.play.desk import Desk
from ceosim.api.app.play.section import Section, action_form, facts, tool_card

_MOST_INFLUENCES = 4


class _Found(NamedTuple):
    groups: list[Data]
    subscribers: dict[str, int]
    searches: list[Data]
    studies: list[Data]


class _Choice:
    group = ""


def read_groups(sim: Simulation) -> list[Data]:
    """What is known of each group, with its estimates among its other keys."""
    known = [group["group_id"] for group in sim.market.get_market_overview()["known_groups"]]
    in_order = sorted(known, key=lambda group: (group.startswith("D_"), "E" in group, group))
    return [
        found | found["estimates"] | {"id": found["group_id"], "error": int(found["noise"].strip("±%"))}
        for found in map(sim.market.get_group_insights, in_order)
    ]


def estimate_columns() -> list[Column]:
    """The columns for a group's main estimates."""
    return [
        Column("willingness_to_pay", "Budget a month", format_money),
        Column("usage_volume", "Units a day", "{:,.0f}".format),
        Column("quality_floor_q_min", "Least quality", "{:.2f}".format),
        Column("error", "Off by up to", "±{}%".format),
    ]


def _read(sim: Simulation, desk: Desk) -> _Found:
    days = desk.series(sim, by_group=True)
    subscribers = {row["group"]: row["subscribers"] for row in days if row["day"] == sim.day}
    searches = rows_of(sim, "SELECT day, discovered_group_id AS found FROM segment_discovery")
    calls = (row["fields"] for row in sim.events(range(max(0, sim.day - 60), sim.day + 1), kind="CommandHandled"))
    studies = [call["result"] for call in calls if call["tool"] == "research_group" and call.get("result")]
    return _Found(read_groups(sim), subscribers, searches, studies)


def _draw(desk: Desk, found: _Found) -> None:
    company = desk.company
    rows = [
        group | {"title": company.group_title(group["id"]), "subscribers": found.subscribers.get(group["id"], 0)}
        for group in found.groups
    ]
    columns = [
        Column("title", "Group"),
        Column("segment", "Kind"),
        Column("subscribers", "Yours", "{:,}".format),
        Column("market_cap", "Market", "{:,}".format),
        *estimate_columns(),
    ]
    with card(
        "Customer groups", "Estimates as of each group's discovery or latest study. Enterprises' are for a seat."
    ):
        rows_table(rows, columns, page_rows=13)
    with box("grid"):
        _draw_study(desk, found.studies)
        _draw_search(desk, found.searches)
    with box("grid uneven"):
        _draw_closer_look(desk, {group["id"]: group for group in found.groups})
        with card("The economy", "Readings come out late. Above 50, the economy is growing."):
            reading = company.market["macroeconomic"]
            text(reading["description"] if reading else "No reading has been published yet.", tag="p")


def _draw_study(desk: Desk, studies: list[Data]) -> None:
    company = desk.company
    terms = choices(desk.draft("research_group").schemas["target_level"])
    levels = {group["group_id"]: group["info_level"] for group in company.market["known_groups"]}

    def question(arguments: Data) -> str:
        group = arguments["group_id"]
        level = arguments.get("target_level", max(min(terms), levels[group]))
        return f"Study {company.group_title(group)} at level {level}? That is {terms[level]}."

    def due(study: Data) -> str:
        return f"The study of {study['group_id']} will be ready on day {study['expected_completion_day']:,}."

    with tool_card(desk, "research_group"):
        action_form(desk, "research_group", "Buy the study", due, question)
        for study in studies:
            if study["expected_completion_day"] > company.day:
                text(due(study), "soft", "p")


def _draw_search(desk: Desk, searches: list[Data]) -> None:
    company = desk.company
    terms = for_people(company.tools["research_market"]["description"]).partition(". ")[0]

    def outcome(result: Data) -> str:
        found = result.get("discovered_group_id")
        return f"The search found {desk.company.group_title(found)}." if found else "The search found nothing."

    with tool_card(desk, "research_market"):
        action_form(desk, "research_market", "Search the market", outcome, lambda _: f"{terms}?")
        found = [search["found"] for search in searches if search["found"]]
        so_far = (
            f"Searches so far: {len(searches):,}, which found {', '.join(found) or 'nothing'}. " if searches else ""
        )
        text(f"{so_far}Still hidden: {counted(company.market['undiscovered_count'], 'group')}.", "soft", "p")


def _draw_closer_look(desk: Desk, groups: dict[str, Data]) -> None:
    choice = desk.kept(_Choice)

    def show(group: str) -> None:
        choice.group = group
        with place.clear():
            facts(_details(groups[group]))

    with card("A closer look"):
        titles = {group: desk.company.group_title(group) for group in groups}
        first = choice.group or next(iter(groups))
        choice_field("Group to look at", titles, first).on_value_change(lambda event: show(event.value))
        place = box("stack")
    show(first)


def _details(group: Data) -> dict[str, str]:
    def strongest(weights: dict[str, float]) -> str:
        return ", ".join(f"{name} {weight:.2g}" for name, weight in list(weights.items())[:_MOST_INFLUENCES]) or "None"

    details = {
        "Level of study": f"{group['info_level']} ({group['noise']})",
        "Market's growth a year": f"{group['annual_market_cap_growth_rate']:.0%}",
        "Dislike of being locked in": f"{group['contract_lockin_aversion']:.2g}",
    }
    if "seat_range" in group:
        details["Seats"] = "{:,} to {:,}".format(*group["seat_range"])
        details["Rounds before it decides"] = str(group["decision_rounds"])
        details["Days to answer"] = f"{group['avg_response_days']:g}"
    return details | {
        "Refers leads in": strongest(group["network_influence"]["outgoing"]),
        "Is referred by": strongest(group["network_influence"]["incoming"]),
        "Its opinion reaches": strongest(group["reputation_influence"]["outgoing"]),
        "It listens to": strongest(group["reputation_influence"]["incoming"]),
    }


SECTION = Section("Market", _draw, _read, ("research_group", "research_market"))
