"""A what-if in plain sentences."""

import re
from collections.abc import Sequence

from ceosim.api import format_money
from ceosim.api.app.forms.draft import Draft, Place
from ceosim.api.app.forms.wording import argument_label, tool_title, words
from ceosim.api.results import Arm, RecordedDecision, WhatIf

_EDITS_SHOWN = 4
_SLOW_SUBSCRIBER_DAYS = 300_000_000  # about a minute of CPU


def short(amount: float) -> str:
    """An amount such as $1.25M."""
    return format_money(amount, "short" if abs(amount) >= 1000 else "cents" if 0 < abs(amount) < 10 else "dollars")


def signed(amount: float) -> str:
    """The same, with a sign unless it is zero."""
    return f"{'+' if amount > 0 else '−' if amount < 0 else ''}{short(abs(amount))}"


def plural(count: float, noun: str) -> str:
    """A count with its noun. A mean count keeps enough decimals to show that it is not zero."""
    shown = f"{count:.1g}" if count < 0.1 else f"{count:,.1f}".removesuffix(".0")
    return f"{shown} {noun}{'' if shown == '1' else 's'}"


def edits(draft: Draft) -> str:
    """What a draft changes, as in `Prices: Plan A 12 → 15`."""
    untouched = Draft(draft.tool, draft.current)

    def edit(place: Place, text: str) -> str:
        name = ", ".join(words(key) if key.islower() else key for key in place[1:]) or argument_label(place[0])
        unit = "$" if draft.fields[place].get("format") == "dollars" else ""
        before, after = (unit + (value.strip().lstrip("$")[:40] or "0") for value in (untouched.text(place), text))
        return (
            f"{name} {after}"
            if draft.current is None
            else f"{name} {before}\N{NO-BREAK SPACE}→\N{NO-BREAK SPACE}{after}"
        )

    told = [edit(place, text) for place, text in draft.typed.items()]
    more = f" and {len(told) - _EDITS_SHOWN} more" if len(told) > _EDITS_SHOWN else ""
    return f"{tool_title(draft.tool['name'])}: {'; '.join(told[:_EDITS_SHOWN])}{more}"


def decision(row: RecordedDecision) -> str:
    """A decision, under the name that its form has."""
    details = row["summary"].removeprefix(row["tool"])
    if details.startswith(": "):  # settings, under keys such as search_ads.S1
        details = re.sub(r"_|\.(?=[A-Za-z])", " ", details[2:])
    else:  # a call's arguments
        details = re.sub(r"^\((.*)\)", r"\1", details).strip()
    return tool_title(row["tool"]) + (f": {details:.160}" if details else "")


def outlook(subscribers: Sequence[int], day: int, until: int, futures: int) -> str:
    """What to know before playing these days, by the run's subscribers on each. After its last, they are held level."""
    counts = [subscribers[min(each, len(subscribers) - 1)] for each in range(day, until)]
    if 2 * max(1, futures) * sum(counts) > _SLOW_SUBSCRIBER_DAYS:
        return (
            f"This may take minutes, with up to {max(counts):,} subscribers on these days. "
            "Fewer futures or days are quicker, and so is a day on which the company was smaller."
        )
    if not any(subscribers[day:]) and any(subscribers):
        last = max(each for each, count in enumerate(subscribers) if count)
        return f"This run had no subscribers after day {last:,}, so an earlier day may tell you more."
    return ""


def effect(result: WhatIf) -> str:
    """What the change does to cash."""
    mean, when = result["effect"]["mean"], f"on day {result['until']:,}"
    if result["changed"]["final_cash_by_future"] == result["unchanged"]["final_cash_by_future"]:
        return f"The change makes no difference to cash {when}."
    average = " on average" if result["futures"] > 1 else ""
    return f"The change leaves {short(abs(mean))} {'less' if mean < 0 else 'more'} cash {when}{average}."


def certainty(result: WhatIf) -> str:
    """The effect's interval, and what can be concluded from it."""
    low, high = result["effect"]["low"], result["effect"]["high"]
    if not result["futures"]:
        return "That is one game, with this run's own luck. Play some futures to see how far it holds."
    if low is None or high is None:
        return "One future gives no interval."
    futures = plural(result["futures"], "future")
    if low == high:
        return f"That is the same in all {futures}."
    bounds = f"{signed(low)} to {signed(high)}".replace("−", "−\N{WORD JOINER}")  # or a line may break after the sign
    interval = f"The 95% interval over {futures} runs from {bounds}"
    return interval + (", so it could as well be luck." if low <= 0 <= high else ".")


def solvency(arm: Arm) -> str:
    """How often an arm went bankrupt, or nothing if it never did."""
    games = len(arm["final_cash_by_future"])
    if not (failures := round(arm["bankruptcy_risk"] * games)):
        return ""
    return "Went bankrupt" if games == 1 else f"Bankrupt in {failures:,} of {games:,} futures"


def skipped(result: WhatIf) -> str | None:
    """What could not be done in each arm. None if everything was."""
    changed, unchanged = result["changed"], result["unchanged"]
    if not (changed["skipped"] or unchanged["skipped"]):
        return None
    tools = ", ".join(map(tool_title, changed["skipped_by_tool"] | unchanged["skipped_by_tool"]))
    told = (
        f"Skipped{' in the average future' if result['futures'] > 1 else ''}: {plural(changed['skipped'], 'action')} "
        f"with the change, and {plural(unchanged['skipped'], 'action')} without it ({tools})."
    )
    if result["agent"]:
        return f"{told} The change could not always be made."
    return (
        f"{told} A recording cannot answer what it never met, so the player might have done better than this shows. "
        "An agent that plays on can."
    )


def method(result: WhatIf, last_played: int) -> str:
    """Who played on, and whether the change had to be held against them."""
    player = f"The agent {result['agent']}" if result["agent"] else "The recorded actions"
    told = f"{player} played on, with and without the change, under the same luck."
    if not result["agent"] and result["until"] > last_played:
        told += f" The record ends on day {last_played}, and from then on its settings stand."
    if overridden := result["changed"]["overridden"]:
        told += f" The change was held against {plural(overridden, 'later decision')}."
    return told
