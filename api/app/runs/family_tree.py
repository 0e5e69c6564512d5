"""The runs as a table in which each branch stands under its parent."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from nicegui import ui

from ceosim.api import format_money
from ceosim.api.app.pieces import standing
from ceosim.api.results import ListedRun

_DEEPEST_INDENT = 6


class FamilyTree(ui.element, component="family_tree.js"):
    """The table. It is one component, since an element for each cell of 500 runs would take seconds."""

    def __init__(self) -> None:
        super().__init__()
        self.props["rows"] = ()

    def show(self, runs: Sequence[ListedRun]) -> None:
        if self.props["rows"] != (rows := tuple(_row(run, depth) for run, depth in _by_family(runs))):
            self.props["rows"] = rows


def _by_family(runs: Sequence[ListedRun]) -> Iterator[tuple[ListedRun, int]]:
    """Each run with its depth, followed by its branches in the order of their days."""
    children: dict[str | None, list[ListedRun]] = defaultdict(list)
    for run in sorted(runs, key=_place, reverse=True):
        children[run["parent"]].append(run)
    waiting = [(run, 0) for run in children[None]]
    while waiting:
        yield (run_and_depth := waiting.pop())
        run, depth = run_and_depth
        waiting += [(child, depth + 1) for child in children[run["name"]]]


def _place(run: ListedRun) -> tuple[int, str]:
    fork_day = run["info"]["fork_day"] if run["info"] and run["parent"] else None
    return fork_day or 0, re.sub(r"\d+", lambda digits: digits[0].zfill(20), run["name"].casefold())


def _row(run: ListedRun, depth: int) -> dict[str, Any]:
    name, info = run["name"], run["info"]
    row = {"name": name, "depth": min(depth, _DEEPEST_INDENT), "damage": run["damage"]}
    if info is None or run["damage"]:
        return row
    origin = "" if run["parent"] else " of another run"  # which may be here under a new name
    status, tone = standing(info)
    return row | {
        "ended": bool(info["outcome"]),
        "fork": None if info["fork_day"] is None else f"from day {info['fork_day']}{origin}",
        "player": info["player"] or "–",
        "rules": info["rules"],
        "scored": info["scored"],
        "sealed": info["sealed"],
        "status": status,
        "tone": tone,
        "cash": format_money(info["cash"]),
    }
