"""What every page has around it, and how a part registers its pages."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from nicegui import app, ui
from starlette.datastructures import QueryParams
from starlette.requests import Request

from ceosim.api import Refused
from ceosim.api.app.folder import SEALED, Folder, SavedRun
from ceosim.api.app.pieces import box, chip, link, notice, refusal_notice, standing, text

_TABS = {"Play": "/play", "Replay": "/replay", "What if": "/whatif"}
_LONGEST_BUILD_SECONDS = 600


def address(path: str, **parameters: str | int | Sequence[str] | None) -> str:
    """A page's address, as in `address("/replay", run=name, day=7)`. A list repeats its name, and None is left out."""
    query = urlencode({name: value for name, value in parameters.items() if value is not None}, doseq=True, safe="/")
    return f"{path}?{query}" if query else path


@dataclass(frozen=True)
class Visit:
    """One visit to a page: the app's folder, and what the address asks for."""

    folder: Folder
    query: QueryParams

    def number(self, name: str) -> int | None:
        """A whole number in the address, or None if there is none."""
        given = self.query.get(name, "")
        return int(given) if given.isascii() and given.isdigit() and len(given) < 19 else None

    def day(self, run: SavedRun) -> int:
        """The day in the address, kept to those that the run has played. By default it is the latest."""
        day = self.number("day")
        return run.info["day"] if day is None else min(day, run.info["day"])


Page = Callable[[Visit], Awaitable[None]]
RunPage = Callable[[Visit, SavedRun], Awaitable[None]]


def page(path: str, title: str) -> Callable[[Page], Page]:
    """Register a page, which is drawn under the app's header."""

    def register(draw: Page) -> Page:
        @ui.page(path, title=f"{title} · ceosim", response_timeout=_LONGEST_BUILD_SECONDS)
        async def framed(request: Request) -> None:
            visit = Visit(app.state.folder, request.query_params)
            _header(is_home=path == "/")
            with box("page"):
                try:
                    await draw(visit)
                except Refused as refusal:
                    refusal_notice(visit.folder.explained(refusal))
                    link("All runs", "/", "button")

        return draw

    return register


def run_page(path: str, *, tab: str, hindsight: bool = False) -> Callable[[RunPage], RunPage]:
    """Register a tab of the run that the address names. One that needs `hindsight` is closed to a sealed game."""

    def register(draw: RunPage) -> RunPage:
        @page(path, tab)
        async def headed(visit: Visit) -> None:
            run = await visit.folder.run(visit.query.get("run", ""))
            _run_heading(run, tab, visit.number("day"))
            if hindsight and run.info["sealed"]:
                notice(SEALED)
            else:
                await draw(visit, run)

        return draw

    return register


def _header(*, is_home: bool) -> None:
    with box("top", "nav").props("aria-label=App"), box("top-inner"):
        link("ceosim", "/", "brand")
        home = link("Runs", "/", "top-link")
        if is_home:
            home.props["aria-current"] = "page"
        switch = text("", "theme-switch", "button").props('type=button aria-label="Switch between light and dark"')
        switch.on("click", js_handler="() => ceosim.switchTheme()")


def _run_heading(run: SavedRun, current: str, day: int | None) -> None:
    with box("run-heading"):
        with box("run-title"):
            text(run.name, tag="h1")
            facts = box("cluster")
        with box("tabs", "nav").props('aria-label="This run"'):
            for tab, path in _TABS.items():
                anchor = link(tab, address(path, run=run.name, day=None if path == "/play" else day))
                if path != "/play":
                    anchor.props["data-keeps-day"] = "yes"
                if tab == current:
                    anchor.props["aria-current"] = "page"
    shown = None

    def show_facts() -> None:
        nonlocal shown
        if shown != (info := run.info):
            shown = info
            with facts.clear():
                chip(*standing(info))
                if info["scored"]:
                    chip("Scored", "accent")
                words = [
                    _played_by(info["player"]),
                    f"{info['rules']} rules",
                    info["seed"] is not None and f"seed {info['seed']}",
                ]
                words.append(info["fork_day"] is not None and f"branched on day {info['fork_day']}")
                text(" · ".join(word for word in words if word), "soft")

    show_facts()
    ui.timer(0.5, show_facts)


def _played_by(player: str | None) -> str | None:
    return player and f"played by {player.removeprefix('by ')}"
