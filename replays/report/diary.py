"""Decisions day by day, beside the player's memos."""

from ceosim.replays.input.calls import Call
from ceosim.replays.output import pages
from ceosim.replays.output.labels import counted
from ceosim.replays.output.money import dollars
from ceosim.replays.output.pages import Markup
from ceosim.replays.report.subject import DiaryDay, Subject

_DAYS_UNFOLDED = 8
_LINES_OF_A_KIND = 20
_LONGEST_CALL = 400
_LONGEST_MEMO = 4000


def diary(run: Subject, *, folded: bool) -> Markup:
    """A run's days as a list, with the later ones folded away."""
    days = list(run.diary.items())
    if folded:
        return pages.details(f"{run.name}: {counted(len(days), 'day')} with decisions", _listed(run, days))
    if not days:
        return pages.paragraph("The player made no decision.")
    shown, rest = days[:_DAYS_UNFOLDED], days[_DAYS_UNFOLDED:]
    return _listed(run, shown) + (pages.details(counted(len(rest), "more day"), _listed(run, rest)) if rest else "")


def _listed(run: Subject, days: list[tuple[int, DiaryDay]]) -> Markup:
    return pages.render(
        __package__,
        "diary.html",
        days=days,
        cash=lambda day: dollars(run.conduct.cash_by_day[day]),
        arguments=_arguments,
        cut=_cut,
        most_lines=_LINES_OF_A_KIND,
        longest_call=_LONGEST_CALL,
        longest_memo=_LONGEST_MEMO,
    )


def _arguments(call: Call) -> str:
    rounded = {name: round(value, 4) if isinstance(value, float) else value for name, value in call.arguments.items()}
    return str(Call("", rounded))


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"
