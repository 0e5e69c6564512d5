"""A chart for a paper, as SVG or PDF, in the style of the pages' charts."""

import io
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anyascii import anyascii

from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import check_output, write_whole
from ceosim.replays.output.labels import short_labels
from ceosim.replays.output.pages.charts import chart_style
from ceosim.replays.output.pages.colours import INK

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_PANELS = 24

_WIDTH_INCHES = 6.5  # the text of a page
_LONGEST_LABEL = 44
_KEY_CHARACTERS_A_LINE = 100
_TITLE_CHARACTERS_A_LINE = 80
_STYLE: dict[Any, Any] = {
    "font.size": 8.5,
    "axes.titlesize": 9,
    "lines.linewidth": 1.3,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
}
# Without dates, the same results give the same bytes.
_METADATA = {".svg": {"Creator": "ceosim", "Date": None}, ".pdf": {"Creator": "ceosim", "CreationDate": None}}
_SIGNATURE = re.compile(rb"/Creator \(ceosim\)|<dc:title>ceosim</dc:title>")


@dataclass(frozen=True, repr=False)
class PrintChart:
    """Panels under their titles, with one key. A notebook shows it."""

    panels: Mapping[str, "Callable[[Axes], object]"]
    key_title: str
    columns: int
    panel_height_inches: float = 2.4

    def __post_init__(self) -> None:
        if len(self.panels) > MAX_PANELS:
            raise Refused(f"{len(self.panels):,} scenarios are past the limit of {MAX_PANELS} for one chart.")

    def to_matplotlib(self) -> "Figure":
        """A new Matplotlib figure of the chart, to be changed at will."""
        from matplotlib.figure import Figure

        rows = math.ceil(len(self.panels) / self.columns)
        with chart_style(_STYLE):
            figure = Figure(figsize=(_WIDTH_INCHES, rows * self.panel_height_inches), layout="constrained")
            titles = short_labels(list(self.panels), _TITLE_CHARACTERS_A_LINE // self.columns)
            for place, (title, draw) in enumerate(zip(titles, self.panels.values(), strict=True), start=1):
                draw(axes := figure.add_subplot(rows, self.columns, place))
                axes.set_title(title, parse_math=False)
            self._join_keys(figure)
        return figure

    def save(self, path: str | Path) -> None:
        """Write an `.svg` or `.pdf` file. It replaces an earlier chart, but no other file."""
        check_chart_path(Path(path))
        write_whole(Path(path), self._drawn(Path(path).suffix.lower()))

    def __repr__(self) -> str:
        return f"<a chart of {', '.join(self.panels)}>"

    def _repr_svg_(self) -> str:
        return self._drawn(".svg").decode()

    def _drawn(self, suffix: str) -> bytes:
        with chart_style(_STYLE), io.BytesIO() as file:
            figure = self.to_matplotlib()
            if suffix == ".pdf":
                _spell_for_the_font(figure)
            figure.savefig(file, format=suffix[1:], metadata=_METADATA[suffix])
            return file.getvalue()

    def _join_keys(self, figure: "Figure") -> None:
        handles: dict[str, Any] = {
            text.get_text(): handle
            for key in figure.legends
            for text, handle in zip(key.texts, key.legend_handles, strict=True)
        }
        figure.legends.clear()
        labels = short_labels(list(handles), _LONGEST_LABEL)
        columns = _KEY_CHARACTERS_A_LINE // (max(map(len, labels)) + 8) or 1
        stand_ins = ["unnamed"] * len(labels)  # Matplotlib drops a name that starts with an underscore
        key = figure.legend(
            handles.values(), stand_ins, loc="outside lower center", ncols=columns, frameon=False, title=self.key_title
        )
        for text, label in zip(key.texts, labels, strict=True):
            text.set_text(label)
        figure.set_figheight(figure.get_figheight() + 0.2 * (1 + math.ceil(len(labels) / columns)))


def _spell_for_the_font(figure: "Figure") -> None:
    """A PDF carries its own font, and what that lacks would print as empty boxes, so it is spelt in Latin letters."""
    from matplotlib.font_manager import findfont, get_font

    glyphs = get_font(findfont("DejaVu Sans")).get_charmap()

    def spelt(text: str) -> str:
        return "".join(each if ord(each) in glyphs or each == "\n" else anyascii(each) for each in text)

    def spelling(label: Callable[..., str]) -> Callable[..., str]:
        return lambda value, place: spelt(label(value, place))

    for text in (*(axes.title for axes in figure.axes), *(text for key in figure.legends for text in key.texts)):
        text.set_text(spelt(text.get_text()))
    for axis in (axes.yaxis for axes in figure.axes):
        axis.set_major_formatter(spelling(axis.get_major_formatter()))


def check_chart_path(path: Path) -> None:
    """Refuse a path that a chart may not be saved to. Call it before the work that fills the chart."""
    if path.suffix.lower() not in _METADATA:
        raise Refused(f"a chart is saved as .svg or .pdf, and {path} is neither.")
    check_output(path)
    if path.is_file() and (content := path.read_bytes()) and not _SIGNATURE.search(content):
        raise Refused(f"{path} exists and is not a ceosim chart. Choose another name, or delete it first.")
