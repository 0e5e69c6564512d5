"""Tables of rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from nicegui import ui

_LONGEST_CELL = 2000


class Column(NamedTuple):
    """A column: the rows' key, its heading, and how to write a value that is not None."""

    key: str
    label: str
    write: Callable[[Any], str] | None = None


def rows_table(
    rows: Iterable[Mapping[str, Any]],
    columns: Sequence[Column] | None = None,
    *,
    page_rows: int = 15,
    empty: str = "No rows.",
) -> ui.table:
    """A table that sorts by any column, and has pages if it is long. By default it shows every key as it is."""
    rows = list(rows)
    shown = [Column(key, key) for key in (rows[0] if rows else ())] if columns is None else columns
    # Cells go by their place, since a user's SQL can give a column any name.
    cells = [
        {"id": number}
        | {f"text{at}": _written(row[column.key], column) for at, column in enumerate(shown)}
        | {f"value{at}": row[column.key] for at, column in enumerate(shown) if _is_number(row[column.key])}
        for number, row in enumerate(rows)
    ]
    definitions = []
    for at, column in enumerate(shown):
        values = [row[column.key] for row in rows if row[column.key] is not None]
        is_numeric = bool(values) and all(map(_is_number, values))
        is_wordy = not is_numeric and any(len(str(value)) > 40 for value in values)
        definitions.append(
            {
                "name": f"column{at}",
                "label": column.label,
                "field": f"{'value' if is_numeric else 'text'}{at}",
                ":format": f"(_, row) => row.text{at}",
                "align": "right" if is_numeric else "left",
                "classes": "wordy" if is_wordy else "",
                "sortable": True,
            }
        )
    is_long = len(rows) > page_rows
    table = ui.table(rows=cells, columns=definitions, pagination=page_rows if is_long else None).props("flat dense")
    table.props["no-data-label"] = empty
    table.props["rows-per-page-options"] = [page_rows if is_long else 0]
    return table


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _written(value: Any, column: Column) -> str:
    if value is None:
        return "–"
    words = column.write(value) if column.write else f"{value:.12g}" if isinstance(value, float) else str(value)
    return words if len(words) <= _LONGEST_CELL else f"{words[:_LONGEST_CELL]}…"
