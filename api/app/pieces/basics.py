"""Text, boxes and controls, as plain HTML with the classes of `static/app.css`."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, TypeVar

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

from ceosim.api.results import RunInfo

Tone = Literal["", "accent", "good", "bad", "warning"]
Field = TypeVar("Field", bound=ui.element)


def text(content: str, classes: str = "", tag: str = "div") -> TextElement:
    """An element whose content is never read as markup. `set_text` changes it."""
    return TextElement(tag=tag, text=content).classes(classes)


def box(classes: str = "", tag: str = "div") -> ui.element:
    """An element to fill in a `with` block. `stack`, `cluster`, `grid` and `split` are the classes that lay it out."""
    return ui.element(tag).classes(classes)


def link(label: str, target: str, classes: str = "") -> TextElement:
    """A link. With the class `button`, and perhaps `primary`, it looks like one."""
    anchor = text(label, classes, "a")
    anchor.props["href"] = target
    return anchor


def button(
    label: str, on_click: Callable[..., Any] | None = None, kind: Literal["", "primary", "quiet"] = ""
) -> ui.button:
    """A button. A card has at most one that is `primary`."""
    return ui.button(label, on_click=on_click, color=None).props("unelevated no-caps :ripple=false").classes(kind)


def field(control: Field) -> Field:
    """An input, number, select or textarea in the app's look, as in `field(ui.input("Name"))`."""
    return control.props("outlined dense stack-label hide-bottom-space no-error-icon options-dense")


def card(title: str | None = None, hint: str | None = None) -> ui.element:
    """A section with a heading, to fill in a `with` block."""
    with box("card", "section") as section:
        if title:
            with box("card-head"):
                text(title, tag="h2")
                if hint:
                    text(hint, "soft", "p")
    return section


def chip(label: str, tone: Tone = "") -> TextElement:
    """A word or two of status."""
    return text(label, f"chip {tone}", "span")


def notice(message: str, tone: Tone = "") -> TextElement:
    """A sentence that stands apart. A `bad` one is announced to screen readers."""
    return text(message, f"notice {tone}", "p").props(f"role={'alert' if tone == 'bad' else 'status'}")


def refusal_notice(cause: object) -> TextElement:
    """The cause of a refusal, as a sentence."""
    words = str(cause)
    return notice(words[:1].upper() + words[1:] if words.partition(" ")[0].isalpha() else words, "bad")


def standing(info: RunInfo) -> tuple[str, Tone]:
    """How far a run has come, for a chip."""
    if info["outcome"] == "bankrupt":
        return f"Bankrupt on day {info['day']:,}", "bad"
    if info["outcome"]:
        return f"Finished on day {info['day']:,}", "good"
    return f"Day {info['day']:,} of {info['days']:,}", ""


class Tile(NamedTuple):
    """A headline figure. The tone colours its note."""

    label: str
    value: str
    note: str = ""
    tone: Tone = ""


def tiles(figures: Iterable[Tile]) -> ui.element:
    """A row of headline figures, which wraps."""
    with box("tiles", "dl") as row:
        for figure in figures:
            with box("tile"):
                text(figure.label, tag="dt")
                text(figure.value, "tile-value", "dd")
                text(figure.note, f"tile-note {figure.tone}", "dd")
    return row
