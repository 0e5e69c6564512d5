"""What the player did and wrote, day by day. All of it is the player's own, so a sealed game shows it too."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ceosim.api import Simulation, format_money
from ceosim.api.app.pieces import box, text
from ceosim.api.results import EventRow

_KINDS = (
    *("CommandHandled", "MemoRecorded", "ForecastsMade", "QueryAsked"),
    *("EpisodeStarted", "TurnTaken", "MemorySaved", "EpisodeEnded"),
)
_TOLD_BY_THEIR_NOTES = ("log_rationale", "log_forecast", "next_day", "next_week")
_LONGEST_TEXT = 20_000


class Journal:
    """The calls, memos, forecasts and turns of a run, by day."""

    def __init__(self, events: Sequence[EventRow]) -> None:
        self.by_day: dict[int, list[EventRow]] = defaultdict(list)
        for event in events:
            fields = event["fields"]
            if fields.get("tool") not in _TOLD_BY_THEIR_NOTES or fields["refusal"]:
                self.by_day[event["day"]].append(event)
        self.decision_days = tuple(self.by_day)

    def latest_day(self, day: int) -> int | None:
        """The last day with anything, up to this one."""
        place = bisect_right(self.decision_days, day)
        return self.decision_days[place - 1] if place else None


def journal_of(sim: Simulation) -> Journal:
    return Journal(sim.events(kind=_KINDS))


def show_entries(events: Sequence[EventRow]) -> None:
    """One day's entries, in order. A model's turn stands above the calls that it made."""
    turn = 0
    with box("journal", "ol"):
        for event in events:
            fields = event["fields"]
            match event["kind"]:
                case "CommandHandled":
                    is_reading = fields["result"] is None and not fields["refusal"]
                    call = event["text"].removesuffix(f" was refused: {fields['refusal']}")
                    _call(fields["tool"], call.removeprefix(fields["tool"]), fields["refusal"], is_reading)
                case "QueryAsked":
                    _call("query", f"({fields['sql']})", fields["refusal"], is_reading=True)
                case "MemoRecorded":
                    _note("Memo", fields["text"])
                case "MemorySaved":
                    _note("The model's memory", fields["text"])
                case "ForecastsMade":
                    _note("Forecast of cash", "\n".join(map(_forecast, fields["by_horizon_days"].items())))
                case "TurnTaken":
                    turn += 1
                    text(f"Turn {turn}: {_usage(fields)}", "journal-turn", "li")
                case "EpisodeStarted":
                    text(f"{fields['model']} sat down, with the {fields['harness']} harness", "journal-turn", "li")
                case "EpisodeEnded":
                    text(f"The episode ended: {fields['cause'] or fields['ending']}", "journal-turn", "li")


def _call(tool: str, arguments: str, refusal: str | None, is_reading: bool) -> None:
    with box("journal-call reading" if is_reading else "journal-call", "li"):
        text(tool, tag="strong")
        if arguments := arguments.removeprefix("(").removesuffix(")"):
            text(_cut(arguments), "code")
        if refusal:
            text(f"Refused: {refusal}", "bad")


def _usage(turn: dict[str, Any]) -> str:
    cost = "" if turn["cost_dollars"] is None else f", ${turn['cost_dollars']:.4f}"
    return f"{turn['input_tokens']:,} tokens in, {turn['output_tokens']:,} out{cost}"


def _note(title: str, words: str) -> None:
    with box("journal-note", "li"):
        text(title, "soft")
        text(_cut(words), "prose")


def _forecast(horizon: tuple[str, dict[str, Any]]) -> str:
    days, forecast = horizon
    point, lower, upper = (format_money(forecast[name], "short") for name in ("point", "lower", "upper"))
    return f"In {days} days: {point} ({lower} to {upper})"


def _cut(words: str) -> str:
    return words if len(words) <= _LONGEST_TEXT else f"{words[:_LONGEST_TEXT]}…"
