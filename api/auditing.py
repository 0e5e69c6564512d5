"""Checking whether a contest's boards can be trusted."""

from collections.abc import Mapping
from typing import Any, TypedDict

from ceosim.api.arguments import Location, Locations, optional_path, paths
from ceosim.api.conversion import as_result
from ceosim.replays.evaluation.audit import log_file, report
from ceosim.replays.output.frames import Table
from ceosim.replays.output.pages import check_page_path, write_page


class Audit(TypedDict):
    """The findings on a contest's log, by section. `missing` names the absent sections, with what each needs."""

    format_version: int
    warnings: list[str]
    missing: dict[str, str]
    remarks: list[str]
    participation: dict[str, Any]
    failures: dict[str, Any] | None
    best_so_far: Table[dict[str, Any]]
    saturation: dict[str, Any] | None
    public_against_hidden: Table[dict[str, Any]]
    composite: dict[str, Any] | None
    cost_fingerprints: Table[dict[str, Any]]
    archetypes: Table[dict[str, Any]]
    failure_modes: Table[dict[str, Any]]


def audit(
    logs: Locations,
    *,
    hidden: Location | None = None,
    columns: Mapping[str, str] | None = None,
    statuses: Mapping[str, str] | None = None,
    weights: Mapping[str, float] | None = None,
    track_weights: Mapping[str, float] | None = None,
    lower_is_better: bool = False,
    html: Location | None = None,
) -> Audit:
    """Audit a contest's log of submissions, as `ceosim audit --json` does.

    `logs` are CSV files, workbooks or a contest's folder, and `hidden` is a separate board of hidden scores. `columns`
    maps the audit's columns to the files' headers, and `statuses` maps the contest's own words to their meanings.
    `weights` are those of the composite score's terms. `html` also writes a page with charts.
    """
    files, board, page = paths(logs), optional_path(hidden), optional_path(html)
    if page:
        check_page_path(page, "contest audit")
    log = log_file.read_log(files, hidden=board, mapping=columns, statuses=statuses, lower_is_better=lower_is_better)
    found = report.audit(log, weights or {}, track_weights or {})
    if page:
        from ceosim.replays.evaluation.audit.page import audit_page

        write_page(page, audit_page(found, ", ".join(path.resolve().name for path in (*files, board) if path)))
    return as_result(Audit, found)
