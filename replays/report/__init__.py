"""One self-contained HTML page about a run, or about a few side by side."""

from ceosim.replays.report.page import MAX_RUNS, write_report

__all__ = ["MAX_RUNS", "write_report"]
