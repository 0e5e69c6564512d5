"""Showing long work."""

from nicegui import ui

from ceosim.api.app.pieces.basics import box, button, text
from ceosim.api.app.work import Job


def progress_bar(job: Job, label: str, unit: str = "") -> ui.element:
    """A job's progress, with a button that cancels it. Delete it when the work ends."""
    with box("progress") as whole:
        words = text(f"{label}: getting ready…", "progress-words")
        bar = box(tag="progress").props("max=1")
        bar.props["aria-label"] = label
        button("Cancel", job.cancel, "quiet")

        def show() -> None:
            if job.is_cancelled:
                words.set_text("Stopping…")
            elif job.total:
                words.set_text(f"{label}: {job.done:,} of {job.total:,} {unit}")
                bar.props["value"] = job.share

        ui.timer(0.2, show)
    return whole
