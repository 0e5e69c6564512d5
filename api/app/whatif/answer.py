"""What the futures said."""

from collections.abc import Iterator, Sequence

from ceosim.api import format_money
from ceosim.api.app.pieces import Tile, box, notice, text, tiles
from ceosim.api.app.whatif import wording
from ceosim.api.app.whatif.fan import Fan, gains
from ceosim.api.app.whatif.question import Asked
from ceosim.api.results import WhatIf

_BANDS = "Lines are medians. Dark bands hold the middle half of the futures, and light ones nine in ten."


class Answer:
    """At first the run itself. Then a sentence, the fan and the figures, which fill in as futures finish."""

    def __init__(self, cash: Sequence[float]) -> None:
        self._span: tuple[int, int] | None = None
        self._has_futures, self._last_played = False, len(cash) - 1
        with box("card answer", "section").props('aria-label="The answer"') as self.element:
            with box("answer-head"):
                self._asked = text("", "soft", "p")
                self._effect = text("How else might it have gone?", "effect", "h2")
                self._certainty = text(
                    "Pick a day and change something, such as the price of plan A. The shaded days are then played "
                    "again under many draws of luck, with and without your change.",
                    "certainty",
                    "p",
                )
            self.progress = box("stack")
            self._fan = Fan(cash)
            self._figures = box("stack")
            self._announcement = text("", "announcement").props("role=status")

    def preview(self, day: int, until: int) -> None:
        """Mark the days that would be played, unless there is an answer to look at."""
        if not self._has_futures and self._span != (day, until):
            self._span = day, until
            self._fan.show_run(day, until)

    def show(self, asked: Asked, result: WhatIf) -> None:
        """Show a result, which may be of only the first futures."""
        self._has_futures, is_whole = True, result["futures"] == asked.futures
        self._asked.text = f"On day {asked.day} · {' · '.join(asked.words)}"
        self._effect.text = (
            wording.effect(result) if is_whole else f"So far: {wording.effect(result).replace('The', 'the', 1)}"
        )
        self._certainty.text = wording.certainty(result)
        self._announcement.text = f"{self._effect.text} {self._certainty.text}" if is_whole else ""
        self._fan.show_futures(asked.day, asked.until, result)
        with self._figures.clear():
            if skipped := wording.skipped(result):
                notice(skipped, "warning")
            tiles(_figures(result))
            gains(result)
            text(
                wording.method(result, self._last_played) + (f" {_BANDS}" if result["futures"] > 1 else ""),
                "soft method",
                "p",
            )

    def wait(self, is_waiting: bool) -> None:
        """Fade an earlier answer while the next has nothing to show."""
        self.element.props["data-outdated"] = str(is_waiting and self._has_futures).lower()


def _figures(result: WhatIf) -> Iterator[Tile]:
    measure = f"{'Mean cash' if result['futures'] > 1 else 'Cash'} on day {result['until']}"
    for label, arm in (("Without the change", result["unchanged"]), ("With the change", result["changed"])):
        failures = wording.solvency(arm)
        yield Tile(label, format_money(arm["final_cash"]), failures or measure, "bad" if failures else "")
    mean, before = result["effect"]["mean"], result["unchanged"]["final_cash"]
    share = ""
    if before > 0 and mean:
        share = f"{abs(mean) / before:.1%}" if abs(mean) >= before / 1000 else "Under 0.1%"
        share += " less" if mean < 0 else " more"
    yield Tile(
        "Difference",
        f"{'+' if mean > 0 else ''}{format_money(mean)}".replace("-", "−"),
        share,
        "bad" if mean < 0 else "good",
    )
