"""A run in a few figures."""

from ceosim.domain.catalog import read_events
from ceosim.domain.command import Data
from ceosim.domain.notes.journal import CommandHandled
from ceosim.engine.store.log import Kind
from ceosim.replays.run.run import Run

_SHOWN_FROM_DASHBOARD = ("mrr", "individual_subscribers", "enterprise_accounts", "enterprise_seats")


def summarise(run: Run) -> Data:
    board = run.dashboard()
    return {
        "run": str(run.folder) if run.folder else None,
        "rules": run.world.scenario.rules,
        "day": run.day,
        "cash": run.cash,
        "outcome": run.outcome,
        "digest": run.world.digest(),
        **{name: board[name] for name in _SHOWN_FROM_DASHBOARD},
    }


def refusals(run: Run) -> list[Data]:
    return [
        {"day": entry.day, "tool": event.tool, "cause": event.refusal}
        for entry in run.log.entries()
        if entry.kind == Kind.COMMAND
        for event in read_events(entry.payload, frozenset({CommandHandled}))
        if isinstance(event, CommandHandled) and event.refusal
    ]
