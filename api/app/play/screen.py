"""The screen: the bar with the day and its buttons, the list of sections, and the section that is open."""

import asyncio
import json
from functools import partial
from typing import Any

from nicegui import events, ui
from starlette.datastructures import QueryParams

from ceosim.api import Refused, Simulation, format_money
from ceosim.api.app.folder import SavedRun
from ceosim.api.app.forms.draft import Draft
from ceosim.api.app.frame import address
from ceosim.api.app.pieces import box, button, link, notice, text
from ceosim.api.app.pieces.basics import Tone
from ceosim.api.app.play.company import Company, counted
from ceosim.api.app.play.desk import Desk
from ceosim.api.app.play.section import move_button
from ceosim.api.app.play.sections import SECTIONS, other_tools
from ceosim.api.app.play.step import Notes, ask_and_step

_FIRST_SECTION = "overview"
_LOOK_EVERY_SECONDS = 1.0
_WARN_BEFORE_LEAVING = """<script>
addEventListener("beforeunload", event => document.querySelector(".play[data-unsaved=yes]") && event.preventDefault())
</script>"""
# A section can have dozens of fields, and the buttons and the other sections come before them all.
_BACK_TO_THE_BAR = """event => event.target.ariaExpanded === "true" ||
  document.querySelector(".play-stepping:not(.hidden) .primary, .play-sections button").focus()"""


class Screen:
    """One tab's view of a game. It follows whatever other tabs and programs do to the run."""

    def __init__(self, run: SavedRun) -> None:
        self._run, self._desk = run, Desk(run, self)
        self._section, self._version = _FIRST_SECTION, 0
        self._showing = asyncio.Lock()
        self._controls: list[ui.element] = []
        ui.add_head_html(_WARN_BEFORE_LEAVING)
        with box("play") as self._root:
            self._draw_bar()
            with box("play-writer stack") as self._writer:
                notice("Another program is playing this game, so it cannot be played here until that stops.", "warning")
                link("Watch it in Replay", address("/replay", run=run.name))
            with box("play-sections", "nav").props('aria-label="The company"'):
                self._tabs = {name: self._draw_tab(name, section.title) for name, section in SECTIONS.items()}
            self._body = box("play-body stack").props("tabindex=-1")
        self._body.on("keydown.esc.capture", js_handler=_BACK_TO_THE_BAR)
        ui.on("address", self._follow_address)

    async def open(self, section: str) -> None:
        """Draw the first section, and from then on keep up with the run."""
        self._section = _known(section)
        await self._show_section()
        with self._root:
            ui.timer(_LOOK_EVERY_SECONDS, self._keep_up, immediate=False)

    async def show(self, section: str | None = None) -> None:
        """Draw a section, or the open one again, from the game as it stands."""
        has_moved = section not in (None, self._section)
        self._section = section or self._section
        try:
            await self._show_section()
        except Refused as refusal:
            self._desk.say_refused(refusal)
            return
        if has_moved:
            self.say("")
            target = json.dumps(address("/play", run=self._run.name, section=section))
            self._root.client.run_javascript(f"history.pushState(null, '', {target}); scrollTo(0, 0)")
        # Drawing takes away whatever had the focus in the section, and a keyboard would have to start from the top.
        self._root.client.run_javascript(
            "document.activeElement === document.body && "
            f"document.getElementById('{self._body.html_id}').focus({{preventScroll: true}})"
        )

    async def show_saved(self) -> None:
        """Take in new settings, and leave the fields in place, since someone may be typing in them."""
        day = self._desk.company.day
        async with self._showing:
            await self._look(lambda sim, desk: None)
            for form in self._desk.forms:
                form.show_texts()
            for redraw in self._desk.after_save:
                redraw()
            self.show_state()
        if self._desk.company.day != day:  # another tab has played on
            await self.show()

    async def show_faults(self, draft: Draft) -> None:
        """Bring a draft's first fault into view."""
        if all(form.draft is not draft for form in self._desk.forms):
            await self.show(self._home_of(draft.tool["name"]))
        for form in self._desk.forms:
            form.show_faults(focus=form.draft is draft)

    def say(self, message: str, tone: Tone = "") -> None:
        """Tell how the last move went."""
        self._status.set_text(message)
        self._status.classes(replace=f"play-status {tone}")

    def show_state(self) -> None:
        """Bring the bar and the list of sections in line with the desk."""
        desk, info = self._desk, self._desk.company.info
        self._day.set_text(f"Day {info['day']:,}")
        self._days_left.set_text(
            "Game over" if info["outcome"] else f"{counted(info['days'] - info['day'], 'day')} left"
        )
        self._cash.set_text(format_money(info["cash"]))
        unsaved = desk.unsaved if not info["outcome"] else []
        has_words = desk.kept(Notes).memo or desk.draft("post_social_media").text(("content",))
        self._root.props["data-unsaved"] = "yes" if unsaved or (has_words and not info["outcome"]) else "no"
        self._saving.set_visibility(bool(unsaved))
        self._stepping.set_visibility(desk.can_play)
        self._writer.set_visibility(desk.has_other_writer and not info["outcome"])
        homes, waiting = set(map(self._home_of, unsaved)), desk.company.board["inbox"]["threads_awaiting_you"]
        for name, tab in self._tabs.items():
            tab.props["aria-current"] = "page" if name == self._section else "false"
            tab.props["data-unsaved"] = "yes" if name in homes else "no"
        self._tabs["inbox"].props["data-count"] = f"{waiting:,}" if waiting else ""
        self._tabs["more"].set_visibility(bool(other_tools(desk.company)))
        for controls in self._controls:
            controls.props["disabled"] = not desk.can_play

    async def _follow_address(self, event: events.GenericEventArguments) -> None:
        """Back and Forward move between sections, and what was typed stays."""
        self._section = _known(QueryParams(str(event.args)).get("section", ""))
        await self.show()

    def _draw_bar(self) -> None:
        desk = self._desk
        with box("play-bar"):
            with box("play-figures"):
                with box("play-figure"):
                    self._day, self._days_left = text("", "play-value"), text("", "soft")
                with box("play-figure"):
                    self._cash = text("", "play-value")
                    text("in cash", "soft")
            with box("cluster play-saving") as self._saving:
                text("Unsaved changes", "play-unsaved")
                button("Discard", desk.discard, "quiet")
                move_button("Save", desk.save)
            with box("cluster play-stepping") as self._stepping:
                move_button("Next day", partial(ask_and_step, desk, 1))
                move_button("Next week", partial(ask_and_step, desk, 7), "primary")
            self._status = text("", "play-status").props("role=status")

    def _draw_tab(self, name: str, title: str) -> ui.element:
        return text(title, tag="button").props("type=button").on("click", partial(self.show, name), args=[])

    def _home_of(self, tool: str) -> str:
        return next((name for name, section in SECTIONS.items() if tool in section.tools), "more")

    async def _show_section(self) -> None:
        async with self._showing:
            section, desk = SECTIONS[self._section], self._desk
            self._body.props["aria-busy"] = "true"
            try:
                found = await self._look(section.read)
            finally:
                self._body.props["aria-busy"] = "false"
            desk.forms, desk.after_save, self._controls = [], [], []
            with self._body.clear():
                section.draw(desk, found)
            self._controls = [each for each in self._body.descendants() if each.tag == "fieldset"]
            self.show_state()

    async def _look(self, read: Any) -> Any:
        """Read the company and a section's own data at one moment, so that they agree."""

        def look(sim: Simulation) -> tuple[Company, Any, int, bool]:
            return Company.read(sim), read(sim, self._desk), self._run.version, sim.has_writer

        company, found, self._version, self._desk.has_other_writer = await self._run.read(look)
        self._desk.take(company)
        return found

    async def _keep_up(self) -> None:
        desk = self._desk
        if desk.is_busy or self._showing.locked():
            return
        try:
            version, has_writer = await self._run.read(lambda sim: (self._run.version, sim.has_writer))
        except Refused as refusal:
            desk.say_refused(refusal)
            return
        if desk.is_busy or self._showing.locked():  # the writer or the change was this tab's own
            return
        if version > self._version:
            self.say("")
            await self.show()
        elif has_writer != desk.has_other_writer:
            desk.has_other_writer = has_writer
            self.show_state()


def _known(section: str) -> str:
    return section if section in SECTIONS else _FIRST_SECTION
