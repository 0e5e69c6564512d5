"""One tab's hold on a game: what has been typed but not sent, and the moves that send it."""

import json
from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2b
from typing import Any, Protocol, TypeVar

from ceosim.api import Refused, Simulation
from ceosim.api.app.folder import SavedRun
from ceosim.api.app.forms.draft import Draft
from ceosim.api.app.forms.form import ToolForm
from ceosim.api.app.forms.wording import as_sentence, tool_title
from ceosim.api.app.pieces.basics import Tone
from ceosim.api.app.play.company import Company, Data

T = TypeVar("T")


class View(Protocol):
    """What a desk asks of the screen that shows it."""

    async def show(self, section: str | None = None) -> None: ...
    async def show_saved(self) -> None: ...
    async def show_faults(self, draft: Draft) -> None: ...
    def show_state(self) -> None: ...
    def say(self, message: str, tone: Tone = "") -> None: ...


class Desk:
    """Drafts stay here while sections come and go and days pass, so nothing typed is lost."""

    company: Company

    def __init__(self, run: SavedRun, view: View) -> None:
        self.run, self.view = run, view
        self.is_busy = self.has_other_writer = False
        self.forms: list[ToolForm] = []  # those on the screen
        self.after_save: list[Callable[[], None]] = []  # what the section on the screen draws again
        self._drafts: dict[str, Draft] = {}
        self._kept: dict[type, Any] = {}
        self._series: dict[bool, tuple[int, Sequence[Any]]] = {}  # each with the run's version

    @property
    def can_play(self) -> bool:
        return not (self.company.info["outcome"] or self.has_other_writer)

    @property
    def unsaved(self) -> list[str]:
        """The tools whose settings have been edited."""
        return [tool for tool, draft in self._drafts.items() if draft.typed and draft.current is not None]

    def take(self, company: Company) -> None:
        """Go by a newer look at the company."""
        self.company = company
        for tool, draft in self._drafts.items():
            draft.rebase(company.tools[tool], company.settings.get(tool))

    def draft(self, tool: str) -> Draft:
        if tool not in self._drafts:
            self._drafts[tool] = Draft(self.company.tools[tool], self.company.settings.get(tool))
        return self._drafts[tool]

    def kept(self, kind: type[T]) -> T:
        """This tab's one object of a class, in which a section remembers its filters and the like."""
        kept: T = self._kept.setdefault(kind, kind())
        return kept

    def series(self, sim: Simulation, *, by_group: bool = False) -> Sequence[Any]:
        """For a section's `read`: the figures by day. They take the whole log, and so are kept while it is the same."""
        if self._series.get(by_group, (None,))[0] != self.run.version:
            self._series[by_group] = self.run.version, sim.series(by_group=by_group)
        return self._series[by_group][1]

    def discard(self) -> None:
        """Drop every unsaved edit of a setting."""
        for tool in self.unsaved:
            self._drafts[tool].discard()
        for form in self.forms:
            form.show_texts()
        self.view.say("")
        self.view.show_state()

    async def save(self) -> bool:
        """Save every edited setting. Returns whether none is left; if one is at fault, the screen shows it."""
        drafts = [self._drafts[tool] for tool in self.unsaved]
        if self.is_busy or not drafts:
            return not self.is_busy
        calls = [(draft, draft.arguments(), dict(draft.typed)) for draft in drafts]
        if not any(draft.faults for draft in drafts):
            saved: list[str] = []
            for draft, arguments, typed in calls:
                try:
                    if arguments:
                        await self.submit(draft.tool["name"], arguments, self.company.day)
                except Refused as refusal:
                    draft.refuse(refusal)
                    break
                # Whatever was typed while the call was on its way is still to be saved.
                draft.typed = {place: text for place, text in draft.typed.items() if typed.get(place) != text}
                saved.append(tool_title(draft.tool["name"]).lower())
            await self.view.show_saved()
            self.view.say(f"Saved: {', '.join(saved)}. Settings count from the next day.", "good")
        if faulty := next((draft for draft in drafts if draft.faults), None):
            self.view.say(f"Not saved yet. Please check {tool_title(faulty.tool['name'])}.", "bad")
            await self.view.show_faults(faulty)
        return not faulty

    async def act(self, tool: str, arguments: Mapping[str, Any], shown: Company, occasion: object = None) -> Data:
        """Make a move that must not be made twice, such as a purchase. Raises `Refused`.

        Two clicks or two tabs that ask the same, of the same company and on the same `occasion`, are one request.
        """
        asked = json.dumps([shown.day, shown.info["cash"], tool, arguments, occasion], sort_keys=True)
        request_id = f"app-{blake2b(asked.encode(), digest_size=12).hexdigest()}"
        return await self.submit(tool, arguments, shown.day, request_id)

    async def submit(self, tool: str, arguments: Mapping[str, Any], day: int, request_id: str | None = None) -> Data:
        """Use a tool if the game is still on a day. The run has a writer for just this long. Raises `Refused`."""

        def submit(sim: Simulation) -> Data:
            return sim.submit(tool, arguments, day=day, request_id=request_id)

        if self.is_busy:
            raise Refused("your last move is still on its way. Try again in a moment.")
        self.is_busy = True
        self.view.say("Working…")
        try:
            return await self.run.write(submit)
        except Refused as refusal:
            refusal.args = (self.run.folder.without_root(str(refusal)),)
            raise
        finally:
            self.is_busy = False
            self.view.say("")

    def say_refused(self, refusal: Refused) -> None:
        self.view.say(as_sentence(self.run.folder.explained(refusal)), "bad")
