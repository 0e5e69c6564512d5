"""A draft on the screen: a field for each argument, a grid for each map, and each fault beside its field."""

from collections.abc import Callable, Collection
from typing import Any

from nicegui import ui

from ceosim.api import Refused, format_money
from ceosim.api.app.forms.draft import Draft, Place, axes, choices, is_open_map
from ceosim.api.app.forms.numbers import Schema, is_share
from ceosim.api.app.forms.wording import argument_label, tool_title
from ceosim.api.app.pieces import field as styled


def text_field(name: str, value: str, *, lines: int = 1, dollars: bool = False, hint: str = "") -> ui.input:
    """A box to type in. `name` is what a screen reader calls it."""
    field = ui.input(value=value) if lines == 1 else ui.textarea(value=value).props(f"rows={lines}")
    styled(field).classes("form-field").props.update({"aria-label": name, "autocomplete": "off"})
    field.props.update({"placeholder": hint} | ({"prefix": "$"} if dollars else {}))
    return field


def choice_field(name: str, options: dict[Any, str], value: Any) -> ui.select:
    """A list to choose from."""
    field = styled(ui.select(options, value=value)).props("behavior=menu transition-duration=0").classes("form-field")
    field.props["aria-label"] = name
    return field


def labelled(label: str) -> ui.element:
    """A place for a field, under its label."""
    with ui.element("div").classes("labelled") as box:
        ui.label(label).classes("field-label").props("aria-hidden=true")
    return box


def fault_line() -> ui.label:
    """A place for a fault that belongs to no single field. It takes no room while it is empty."""
    return ui.label().classes("fault").props("role=alert")


class ToolForm(ui.element):
    """The fields of a draft. Call `read` for the call's arguments, and `refuse` if the game turns them down."""

    def __init__(
        self,
        draft: Draft,
        *,
        on_change: Callable[[], Any] = lambda: None,
        on_enter: Callable[[], Any] | None = None,
        without: Collection[str] = (),
    ) -> None:
        super().__init__("div")
        self.draft, self._on_change, self._on_enter = draft, on_change, on_enter
        self._fields: dict[Place, ui.input | ui.select] = {}
        self._edits_heard: dict[Place, int] = {}
        self._fault_lines: dict[Place, ui.label] = {}
        self._totals: dict[str, ui.label] = {}
        shown = {name: schema for name, schema in draft.schemas.items() if name not in without}
        maps = [name for name, schema in shown.items() if axes(schema) or is_open_map(schema)]
        with self.classes("tool-form"):
            if plain := [name for name in shown if name not in maps]:
                with ui.element("div").classes("fields"):
                    for name in plain:
                        with labelled(argument_label(name)):
                            self._field((name,), argument_label(name))
            for name in maps:
                if len(shown) > 1:
                    self._fold(name, shown[name])
                else:
                    with ui.element("div"):
                        self._map(name, shown[name])
            self._fault_lines[()] = fault_line()
        self.show_faults()

    def read(self) -> dict[str, Any] | None:
        """The call's arguments, or None once the faults have been shown."""
        arguments = self.draft.arguments()
        self.show_faults(focus=True)
        return arguments

    def refuse(self, refusal: Refused) -> None:
        """Show a refusal beside the field that it concerns. What was typed stays."""
        self.draft.refuse(refusal)
        self.show_faults(focus=True)

    def fits(self, draft: Draft) -> bool:
        """Whether these fields could show another draft. A fold that was never opened has no fields yet."""
        filled = filter(draft.text, draft.fields)
        return draft.schemas == self.draft.schemas and all(place in self._fields for place in filled)

    def show_texts(self) -> None:
        """Bring the fields in line with the draft, once that has been saved, discarded or filled in from code."""
        for place, field in self._fields.items():
            before, text = field.value or "", self.draft.text(place)
            field.value = text if text or isinstance(field, ui.input) else None
            if text != before and isinstance(field, ui.input):
                self.client.run_javascript(f"({_KEEP_LATE_TYPING})({field.id}, {self._edits_heard.get(place, 0)})")
            if text and not before:  # its fold may have been closed while it was empty
                self.client.run_javascript(f'getHtmlElement({field.id})?.closest("details")?.setAttribute("open", "")')
        self.show_faults()

    def show_faults(self, *, focus: bool = False) -> None:
        """Bring the faults and totals on the screen in line with the draft."""
        faults = self.draft.faults
        for place, field in self._fields.items():
            field.error = faults.get(place)
        for place, line in self._fault_lines.items():
            line.text = faults.get(place, "")
        if unplaced := [fault for place, fault in faults.items() if place not in self._fields | self._fault_lines]:
            self._fault_lines[()].text = unplaced[0]
        for name, total in self._totals.items():
            total.text = f"{format_money(self.draft.total(name))} in all"
        if focus and faults:
            self.focus(next(iter(faults)))

    def focus(self, place: Place) -> None:
        """Scroll to a field and put the cursor in it."""
        target = (self._fields | self._fault_lines).get(place, self._fault_lines[()])
        self.client.run_javascript(_REVEAL.replace("ID", target.html_id))

    def _fold(self, name: str, schema: Schema) -> None:
        """A map among other arguments stays folded unless it holds something. Its many fields wait to be wanted."""

        def fill() -> None:
            with fold:
                self._map(name, schema)

        with ui.element("details").classes("fold") as fold, ui.element("summary"):
            ui.label(argument_label(name))
        places = [place for place in self.draft.fields if place[0] == name]
        if any(self.draft.text(place) or place in self.draft.typed for place in places):
            fold.props("open")
            fill()
        else:
            fold.on("toggle.once", fill, args=[])

    def _map(self, name: str, schema: Schema) -> None:
        levels, label = axes(schema), argument_label(name)
        if not levels:
            self._field((name,), label)
            return
        if len(levels) == 2:
            self._grid(name, *levels)
        else:
            with ui.element("div").classes("fields cells"):
                for place in (place for place in self.draft.fields if place[0] == name):
                    title = ", ".join(map(_key_title, levels, place[1:]))
                    with labelled(title):
                        self._field(place, f"{label}, {title}")
        if len(self.draft.schemas) == 1 and "spend" in name:
            self._totals[name] = ui.label().classes("form-total")
        self._fault_lines[(name,)] = fault_line()

    def _grid(self, name: str, outer: Schema, inner: Schema) -> None:
        """Groups go down the side, since there can be many."""
        is_turned = inner.get("title") == "group"
        rows, columns = (inner, outer) if is_turned else (outer, inner)
        with ui.element("div").classes("form-grid").style(f"--columns: {len(choices(columns))}"):
            for row in choices(rows):
                with ui.element("div").classes("form-grid-row"):
                    ui.label(_key_title(rows, row)).classes("form-grid-name")
                    for column, title in choices(columns).items():
                        with labelled(title):
                            self._field((name, column, row) if is_turned else (name, row, column), f"{row}, {title}")

    def _field(self, place: Place, label: str) -> None:
        schema, text = self.draft.fields[place], self.draft.text(place)
        name = f"{tool_title(self.draft.tool['name'])}: {label}"
        field: ui.input | ui.select
        if listed := choices(schema):
            options = {str(value): _option(value, title) for value, title in listed.items()}
            field = choice_field(name, options, text if text in options else None)
        elif schema.get("type") in ("number", "integer"):
            hint = "not set" if "exclusiveMinimum" in schema else "0 to 1" if is_share(schema) else "0"
            field = text_field(name, text, dollars=schema.get("format") == "dollars", hint=hint)
            if self._on_enter:
                field.on("keydown.enter", self._on_enter)
        else:
            hint = "An id and an amount on each line, as in 312: 5" if is_open_map(schema) else ""
            field = text_field(name, text, lines=3, hint=hint)
        if isinstance(field, ui.input):
            count = _COUNT_EDIT.replace("ID", str(field.id))
            field.on("update:value", lambda event: self._edits_heard.update({place: int(event.args)}), js_handler=count)
        field.on_value_change(lambda event: self._typed(place, event.value or ""))
        self._fields[place] = field.without_auto_validation()

    def _typed(self, place: Place, text: str) -> None:
        if text != self.draft.text(place):
            self.draft.type(place, text)
            self.show_faults()
            self._on_change()


def _key_title(keys: Schema, key: str) -> str:
    title = choices(keys)[key]
    return f"{key} · {title}" if keys.get("title") == "group" else title


def _option(value: Any, title: str) -> str:
    return title if isinstance(value, bool) or str(value) == title else f"{value} · {title}"


# Typing can cross a new text on its way to the browser. The draft then takes the typing, so the field must show it.
# Both ends count a field's edits, which tells the browser whether the new text was sent before the latest was heard.
_COUNT_EDIT = """text => {
  const field = getHtmlElement(ID);
  field.lastEdit = {text, number: (field.lastEdit?.number ?? 0) + 1};
  emit(field.lastEdit.number);
}"""
_KEEP_LATE_TYPING = """(id, editsHeard) => {
  const edit = getHtmlElement(id)?.lastEdit;
  if (edit?.number > editsHeard) getElement(id).inputValue = edit.text;
}"""

# It waits for the element, which may be on its way to the browser.
_REVEAL = """setTimeout(() => {
  const target = document.getElementById("ID");
  target?.closest("details")?.setAttribute("open", "");
  target?.scrollIntoView({block: "center"});
  target?.focus({preventScroll: true});
}, 50)"""
