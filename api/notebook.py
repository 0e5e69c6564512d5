"""How a game shows itself at a prompt and in a notebook. It goes by the log alone, and shows nothing hidden."""

from pathlib import Path

from ceosim.replays.output.money import dollars, dollars_and_cents
from ceosim.replays.reading.scoring.wording import OUTCOMES
from ceosim.replays.run.run import Run

_WIDTH, _HEIGHT = 300, 60  # of a chart's drawing, in its own units
_MOST_POINTS = 60


def one_line(run: Run) -> str:
    """A run's place, day, cash and rule set."""
    start = run.history.start
    standing = f"day {run.day} of {start.days}, {OUTCOMES[run.outcome]}, cash {dollars_and_cents(run.cash)}"
    return f"{place(run.folder)}: {standing}, {start.rules} rules"


def place(folder: Path | None) -> str:
    """Where a run is kept."""
    return "in memory" if folder is None else repr(str(folder))


def card(run: Run) -> str:
    """A fragment of HTML with a run's cash, revenue and subscribers, now and over time. A scored seed is left out."""
    from ceosim.replays.output.pages import render

    start, steps = run.history.start, min(run.day, _MOST_POINTS)
    days = [run.day * step // (steps or 1) for step in range(steps + 1)]
    closings = [run.history.closing(day) for day in days]
    cash = [closing.cash_cents / 100 for closing in closings]
    revenue = [float(closing.groups["mrr"].sum()) for closing in closings]
    subscribers = [int(closing.groups["subscribers"].sum()) for closing in closings]
    return str(
        render(
            __package__,
            "simulation.html",
            name=str(run.folder) if run.folder else "A game in memory",
            standing=f"Day {run.day:,} of {start.days:,}, {OUTCOMES[run.outcome]}",
            game=f"{start.rules} rules" + ("" if start.scored else f", seed {start.seed}"),
            width=_WIDTH,
            height=_HEIGHT,
            figures=[
                ("Cash", dollars(run.cash), _points(days, cash)),
                ("Monthly revenue", dollars(revenue[-1]), _points(days, revenue)),
                ("Subscribers", f"{subscribers[-1]:,}", _points(days, subscribers)),
            ],
        )
    )


def _points(days: list[int], values: list[float] | list[int]) -> str:
    """A line's corners as SVG takes them, on a scale that includes 0. There is no line before a day has been played."""
    if not days[-1]:
        return ""
    low, high = min(0, *values), max(1, *values)
    return " ".join(
        f"{_WIDTH * day / days[-1]:.1f},{_HEIGHT * (high - value) / (high - low):.1f}"
        for day, value in zip(days, values, strict=True)
    )
