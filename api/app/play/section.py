"""What a section of the screen is, and the cards and questions that sections are made of."""

from collections.abc import Awaitable, Callable, Collection
from typing import Any, NamedTuple

from nicegui import ui

from ceosim.api import Refused, Simulation
from ceosim.api.app.forms.form import ToolForm
from ceosim.api.app.forms.wording import for_people, tool_title
from ceosim.api.app.pieces import box, button, card, text
from ceosim.api.app.play.company import Data
from ceosim.api.app.play.desk import Desk

# The second half of a double click lands on the backdrop, so that must not close a dialog.
DIALOG = "no-backdrop-dismiss transition-duration=0"


class Section(NamedTuple):
    """One part of the screen. `read` runs in a thread, and `draw` gets its result. `tools` are those that it offers."""

    title: str
    draw: Callable[[Desk, Any], None]
    read: Callable[[Simulation, Desk], Any] = lambda sim, desk: None
    tools: tuple[str, ...] = ()


def tool_card(desk: Desk, tool: str, title: str | None = None) -> ui.element:
    """A card that is headed by a tool's manual, to fill in a `with` block."""
    return card(title or tool_title(tool), for_people(desk.company.tools[tool]["description"]))


def controls() -> ui.element:
    """A place for whatever changes the game. The screen disables it while the game cannot be played."""
    return box("controls stack", "fieldset")


def setting_card(desk: Desk, tool: str) -> ui.element:
    """A card with a tool's settings. They are saved with all others, by Enter or from the bar."""
    with tool_card(desk, tool) as whole, controls():
        desk.forms.append(ToolForm(desk.draft(tool), on_change=desk.view.show_state, on_enter=desk.save))
    return whole


def action_form(
    desk: Desk,
    tool: str,
    label: str,
    outcome: Callable[[Data], str],
    question: Callable[[Data], str] | None = None,
    *,
    without: Collection[str] = (),
    on_change: Callable[[], Any] = lambda: None,
) -> ToolForm:
    """A form with a button that uses a tool once. It first asks the `question`, and then tells the `outcome`."""
    shown = desk.company

    async def use() -> None:
        if desk.is_busy or (arguments := form.read()) is None:
            return
        if question and not await confirmed(question(arguments), label):
            return
        try:
            result = await desk.act(tool, arguments, shown)
        except Refused as refusal:
            if form.is_deleted:  # the game moved on while the question stood
                desk.say_refused(refusal)
            else:
                form.refuse(refusal)
            return
        form.draft.discard()
        await desk.view.show()
        desk.view.say(outcome(result), "good")

    with controls():
        form = ToolForm(desk.draft(tool), without=without, on_change=on_change)
        with box("cluster"):
            move_button(label, use, "primary")
    return form


def move_button(label: str, on_click: Callable[[], Awaitable[object]], kind: Any = "") -> ui.button:
    """A button that takes a double click as one click, and whose work goes on if it is drawn anew meanwhile."""
    layout = ui.context.client.layout

    async def clicked() -> None:
        with layout:
            await on_click()

    return button(label, kind=kind).on("click", clicked, js_handler="event => event.detail > 1 || emit()")


async def confirmed(question: str, label: str) -> bool:
    """Ask before a move that cannot be taken back."""
    with ui.dialog().props(DIALOG) as dialog, card():
        dialog.props["aria-label"] = label
        text(question, "question", "p")
        with box("cluster dialog-buttons"):
            button("Cancel", dialog.close).props("autofocus")
            button(label, lambda: dialog.submit(True), "primary")
    dialog.on("hide", dialog.delete)
    return bool(await dialog)


def redrawn_after_save(desk: Desk, draw: Callable[[], None]) -> None:
    """Draw something that follows from the settings, and draw it again whenever they are saved."""

    def redraw() -> None:
        with place.clear():
            draw()

    place = box("stack")
    redraw()
    desk.after_save.append(redraw)


def go_button(desk: Desk, label: str, section: str, kind: Any = "") -> ui.button:
    """A button that leads to another section."""
    return move_button(label, lambda: desk.view.show(section), kind)


def facts(named: dict[str, str]) -> ui.element:
    """A short list of figures, each beside its name."""
    with box("facts", "dl") as listed:
        for name, figure in named.items():
            text(name, tag="dt")
            text(figure, "number", "dd")
    return listed
