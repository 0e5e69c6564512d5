"""The warnings that an effect was measured without some of the actions, which no longer applied.

They are worded from results as plain data, which is how the Python API gives them.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ceosim.replays.output.labels import counted, mean_count

_WHY_IT_MATTERS = "A recording cannot answer what it never met, so the player might have done better than this shows."


def what_if_warning(result: Mapping[str, Any]) -> str | None:
    """How many actions each arm skipped, of which tools, and what to do about it. None if all were done."""
    skips = [
        f"the {name} arm skipped {counted(arm['skipped'], 'action')}{_by_tool(arm['skipped_by_tool'])}"
        for name, arm in (("changed", result["changed"]), ("unchanged", result["unchanged"]))
        if arm["skipped"]
    ]
    if not skips:
        return None
    counts = f"{'in the average future, ' if result['futures'] > 1 else ''}{', and '.join(skips)}"
    if result["agent"]:
        return f"The change could not always be made: {counts}."
    return f"Some actions no longer applied: {counts}. {_WHY_IT_MATTERS} Use --agent to let an agent play on instead."


def review_warning(decisions: Sequence[Mapping[str, Any]]) -> str | None:
    """The same for the decisions of a review."""
    if not (affected := [decision for decision in decisions if decision["skipped"]]):
        return None
    by_tool = sum((Counter(decision["skipped_by_tool"]) for decision in affected), Counter[str]())
    return (
        f"Without {len(affected):,} of these decisions, later actions no longer applied and were skipped: "
        f"{by_tool.total():,} in all{_by_tool(by_tool)}. {_WHY_IT_MATTERS} "
        "Use `ceosim whatif --agent` to let an agent play on instead."
    )


def _by_tool(counts: Mapping[str, float]) -> str:
    most_first = sorted(counts, key=lambda tool: -counts[tool])
    return f" ({', '.join(f'{mean_count(counts[tool])} of {tool}' for tool in most_first)})" if counts else ""
