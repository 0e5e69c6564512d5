"""The end of a game: the result, the ways to look back, and where the game stands among the others in the folder."""

import shlex
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from nicegui import ui

from ceosim.api import Refused, format_money, leaderboard
from ceosim.api.app.folder import Folder, SavedRun
from ceosim.api.app.frame import address
from ceosim.api.app.pieces import Column, box, card, link, refusal_notice, rows_table, text
from ceosim.api.app.play.company import Data, counted
from ceosim.api.app.play.desk import Desk
from ceosim.api.app.work import off_loop


def draw_ending(desk: Desk) -> None:
    info, name = desk.company.info, desk.run.name
    is_bankrupt = info["outcome"] == "bankrupt"
    with card().classes("ending bankrupt" if is_bankrupt else "ending"):
        with box():
            text(f"Bankrupt on day {info['day']:,}" if is_bankrupt else f"You reached day {info['day']:,}", tag="h2")
            text(format_money(info["cash"]), "ending-cash")
            words = (
                "Cash fell below zero, which counts as $0 on a leaderboard." if is_bankrupt else "That is your score."
            )
            text(f"{words} All that was hidden from you can now be seen.", "soft", "p")
        with box("cluster"):
            link("See why it went this way", address("/replay", run=name, view="causes"), "button primary")
            link("Replay from the start", address("/replay", run=name, day=0), "button")
            link("Ask what if", address("/whatif", run=name), "button")
            link("Start another game", "/", "button quiet")
    with card("Leaderboard", "The finished games in this folder that had the same rules, scenario and length."):
        place = box("stack")
        ui.timer(0, lambda: _draw_board(desk.run, place), once=True)
        kind = "It was scored play, like a model's episode." if info["scored"] else "It will be marked as not scored."
        text(f"To rank this game beside models' episodes or a sweep's results, name them too. {kind}", "soft", "p")
        text(f"ceosim leaderboard {shlex.quote(str(desk.run.folder.path(name)))} OTHER_RUNS", "code command")


async def _draw_board(run: SavedRun, place: ui.element) -> None:
    columns = [
        Column("rank", "Rank"),
        Column("agent", "Player"),
        Column("cash", "Final cash", format_money),
        Column("games", "Games"),
        Column("scored", "Scored"),
    ]
    try:
        rows = await _standings(run)
    except Refused as refusal:
        with place:
            refusal_notice(run.folder.without_root(str(refusal)))
    else:
        with place:
            rows_table(rows, columns, page_rows=10)
            if (games := sum(row["games"] for row in rows)) > len(rows):
                text(f"Of {counted(games, 'game')}. A player with several has their interquartile mean.", "soft", "p")


async def _standings(run: SavedRun) -> list[Data]:
    def terms(info: Data) -> tuple[object, ...]:
        return bool(info["outcome"]), info["rules"], info["days"], info["fork_day"]

    listed = [row for row in await run.folder.listing() if row["info"] and not row["damage"]]
    rivals = [row["name"] for row in listed if terms(dict(row["info"] or {})) == terms(dict(run.info))]

    return await off_loop(partial(ranking, run.folder, run.name, rivals))


def ranking(folder: Folder, name: str, rivals: Collection[str]) -> list[Data]:
    """The rows of a game's leaderboard. A rival that turns out to be damaged, or has gone, is left out."""
    [own] = leaderboard(folder.path(name))["boards"]
    names = {name, *rivals}
    try:
        boards = leaderboard(list(map(folder.path, names)))["boards"]
    except Refused:
        boards = leaderboard([folder.path(each) for each in names if _can_be_ranked(folder, each)])["boards"]

    def player(standing: Mapping[str, Any]) -> str:
        mark = " (this game)" if standing["runs"] == 1 else " (this game and others)"
        return f"{standing['agent']}{mark if standing['agent'] == own['standings'][0]['agent'] else ''}"

    return [
        {
            "rank": standing["rank"],
            "agent": player(standing),
            "cash": standing["interquartile_mean"]["value"],
            "games": standing["runs"],
            "scored": "No" if standing["unscored"] else "Yes",
        }
        for board in boards
        if board["setting"]["scenario_id"] == own["setting"]["scenario_id"]
        for standing in board["standings"]
    ]


def _can_be_ranked(folder: Folder, name: str) -> bool:
    try:
        leaderboard(folder.path(name))
    except Refused:
        return False
    return True
