"""Decisions day by day, beside the player's memos."""

from ceosim.replays.input.calls import Call
from ceosim.replays.output import pages
from ceosim.replays.output.pages import Markup
from ceosim.replays.report.subject import DiaryDay, Subject

STYLE = """
.diary { margin: 0.5rem 0; padding: 0; list-style: none; }
.diary > li { display: grid; grid-template-columns: 6.5rem minmax(0, 1fr); gap: 0 1rem; padding: 0.6rem 0;
  border-top: 1px solid var(--line); }
.diary .note { display: block; }
.diary p { margin: 0.15rem 0; font-size: 0.9rem; overflow-wrap: anywhere; }
.diary blockquote { max-width: 52rem; margin: 0.1rem 0 0.4rem; padding-left: 0.7rem; white-space: pre-wrap;
  border-left: 3px solid var(--accent); }
.diary code { font-size: 0.82rem; color: var(--soft); }
.diary code b { color: var(--ink); font-weight: 600; }
.diary .refused { color: #a52a40; }
.diary .news { color: #0f6e5d; }
h3 { margin: 1.25rem 0 0.25rem; font-size: 1rem; }
@media (max-width: 40rem) {
  th { white-space: normal; }
  .diary > li { display: block; }
  .diary .note { display: inline; margin-left: 0.5rem; }
}
"""
_DAYS_UNFOLDED = 8
_LINES_A_DAY = 20
_LONGEST_CALL = 400
_LONGEST_MEMO = 4000


def diary(run: Subject, *, folded: bool) -> Markup:
    """A run's days as a list, with the later ones folded away."""
    days = [_day(run, day, written) for day, written in run.diary.items()]
    if folded:
        return pages.details(f"{run.name}: {len(days):,} days with decisions", _listed(days))
    if not days:
        return pages.paragraph("The player made no decision.")
    shown, rest = days[:_DAYS_UNFOLDED], days[_DAYS_UNFOLDED:]
    return _listed(shown) + (pages.details(f"{len(rest):,} more days", _listed(rest)) if rest else "")


def _listed(days: list[Markup]) -> Markup:
    return Markup('<ol class="diary">{}</ol>').format(Markup("\n").join(days))


def _day(run: Subject, day: int, written: DiaryDay) -> Markup:
    kinds = (
        [Markup("<blockquote>{}</blockquote>").format(_cut(memo, _LONGEST_MEMO)) for memo in written.memos],
        [_action(call) for call in written.actions],
        [Markup('<p class="refused">Refused {}</p>').format(_cut(cause, _LONGEST_CALL)) for cause in written.refusals],
        [Markup('<p class="news">{}</p>').format(news) for news in written.news],
    )
    lines = [line for kind in kinds for line in kind[:_LINES_A_DAY]]
    if more := sum(map(len, kinds)) - len(lines):
        lines.append(pages.note(f"And {more:,} more; see ceosim log --day {day}."))
    cash = pages.short_number(run.conduct.cash_by_day[day], "$")
    return Markup(
        '<li><div><strong>Day {}</strong><span class="note">{} in cash</span></div><div>{}</div></li>'
    ).format(day, cash, Markup().join(lines))


def _action(call: Call) -> Markup:
    rounded = {name: round(value, 4) if isinstance(value, float) else value for name, value in call.arguments.items()}
    arguments = str(Call("", rounded))
    return Markup("<p><code><b>{}</b>{}</code></p>").format(call.tool, _cut(arguments, _LONGEST_CALL))


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"
