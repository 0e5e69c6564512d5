"""The whole audit: each section that the log's columns allow, and what the others need."""

from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from ceosim.replays.evaluation.audit import (
    archetypes,
    composite,
    composite_outline,
    costs,
    failure_modes,
    participation,
    progress,
    transfer,
)
from ceosim.replays.evaluation.audit.archetypes import FEWEST_RUNS, Clustering
from ceosim.replays.evaluation.audit.composite import Composite
from ceosim.replays.evaluation.audit.costs import Costs
from ceosim.replays.evaluation.audit.failure_modes import FailureMode
from ceosim.replays.evaluation.audit.log import Log
from ceosim.replays.evaluation.audit.outline import Part, Table, track_name
from ceosim.replays.evaluation.audit.participation import Failures, Participation
from ceosim.replays.evaluation.audit.progress import Curves, Saturation
from ceosim.replays.evaluation.audit.transfer import Transfer

FORMAT_VERSION = 1

# Each field of an Audit that is a section: how it is put into words, and what it needs.
_SECTIONS: dict[str, tuple[Callable[[Any], Part], str]] = {
    "participation": (participation.describe_participation, ""),
    "failures": (participation.describe_failures, "status or cause"),
    "best_so_far": (progress.describe_best_so_far, "public_score"),
    "saturation": (progress.describe_saturation, "public_score"),
    "public_against_hidden": (transfer.describe, "public_score and hidden_score"),
    "composite": (
        composite_outline.describe,
        "public_score, hidden_score and a term_NAME for two teams; or other terms and their weights",
    ),
    "cost_fingerprints": (costs.describe, "tokens, calls, seconds or cost_usd"),
    "archetypes": (archetypes.describe, f"behaviour_NAME columns that vary, on {FEWEST_RUNS} finished runs of a track"),
    "failure_modes": (failure_modes.describe, "mode_NAME columns, and a score"),
}


class Audit(msgspec.Struct, kw_only=True):
    """All the findings on a contest's log."""

    format_version: int = FORMAT_VERSION
    warnings: list[str] = []
    missing: dict[str, str] = {}  # each absent section, with what it needs
    remarks: list[str]
    participation: Participation
    failures: Failures | None
    best_so_far: list[Curves]
    saturation: Saturation | None
    public_against_hidden: list[Transfer]
    composite: Composite | None
    cost_fingerprints: list[Costs]
    archetypes: list[Clustering]
    failure_modes: list[FailureMode]


def audit(log: Log, term_weights: Mapping[str, float], track_weights: Mapping[str, float]) -> Audit:
    """Work out each section that the log's columns allow."""
    found = Audit(
        remarks=log.remarks,
        participation=participation.participation(log),
        failures=participation.failures(log),
        best_so_far=progress.best_so_far(log),
        saturation=progress.saturation(log),
        public_against_hidden=transfer.public_against_hidden(log),
        composite=composite.composite(log, term_weights, track_weights),
        cost_fingerprints=costs.cost_fingerprints(log),
        archetypes=archetypes.archetypes(log),
        failure_modes=failure_modes.failure_modes(log),
    )
    found.missing = {name: needs for name, (_, needs) in _SECTIONS.items() if not getattr(found, name)}
    if found.failures and "cause" not in log.columns:
        found.missing["failures_by_cause"] = "cause"
    found.warnings = [warning for part in outline(found).values() for warning in part.warnings]
    return found


def outline(found: Audit) -> dict[str, Part]:
    """An audit as the parts that are shown, in order."""
    parts = {name: describe(getattr(found, name)) for name, (describe, _) in _SECTIONS.items() if getattr(found, name)}
    if found.missing or found.remarks:
        rows = [(name.replace("_", " ").capitalize(), needs) for name, needs in found.missing.items()]
        tables = [Table("Sections left out", ("Section", "Needs"), rows)]
        parts["input"] = Part("The input", "", lines=found.remarks, tables=tables)
    for part in parts.values():
        part.tables = [_trimmed(table) for table in part.tables if table.rows]
    return parts


def _trimmed(table: Table) -> Table:
    """Without the columns that say nothing: marks that nobody earned, and the track of a contest that has none."""
    kept = [
        index for index in range(len(table.header)) if any(row[index] not in ("", track_name("")) for row in table.rows)
    ]
    return Table(table.caption, [table.header[i] for i in kept], [[row[i] for i in kept] for row in table.rows])
