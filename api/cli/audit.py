"""`ceosim audit`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
from cyclopts import Parameter

from ceosim.api.cli.output import JsonFlag, print_json, print_table, print_text
from ceosim.engine.errors import Refused

if TYPE_CHECKING:
    from ceosim.api.auditing import Audit

_Pairs = Annotated[Sequence[str], Parameter(show_default=False)]
_MOST_ROWS = 20


def audit(
    *paths: Annotated[Path, Parameter(required=True)],
    hidden: Path | None = None,
    column: _Pairs = (),
    status: _Pairs = (),
    weight: _Pairs = (),
    track_weight: _Pairs = (),
    lower_is_better: bool = False,
    html: Path | None = None,
    json: JsonFlag = False,
) -> None:
    """Check whether a contest's boards can be trusted, from its log of submissions.

    Parameters
    ----------
    paths
        CSV files or workbooks (.xlsx), or a contest's folder.
    hidden
        A separate board whose scores are the hidden ones.
    column
        NAME=HEADER: read an audit column from another header, as in public_score=Points. May be repeated.
    status
        WORD=MEANING: a status of the contest's own means finished, failed, cancelled or pending. May be repeated.
    weight
        TERM=NUMBER: a weight of the composite score, as in public=0.6. May be repeated.
    track_weight
        TRACK=NUMBER: a track's weight in the overall score. May be repeated.
    lower_is_better
        The scores are errors or costs.
    html
        Also write the audit to this file, as a page with charts.
    """
    from ceosim.api import auditing  # SciPy is slow to import

    found = auditing.audit(
        paths,
        hidden=hidden,
        columns=_pairs("--column", column),
        statuses=_pairs("--status", status),
        weights=_weights("--weight", weight),
        track_weights=_weights("--track-weight", track_weight),
        lower_is_better=lower_is_better,
        html=html,
    )
    if json:
        print_json(found)
    else:
        _print(found)
        if html:
            print_text(f"\nWrote {html}")


def _print(result: "Audit") -> None:
    from ceosim.replays.evaluation.audit import report
    from ceosim.replays.evaluation.audit.outline import INTERVALS

    found = msgspec.convert(result, report.Audit)
    for part in report.outline(found).values():
        print_text("\n".join((part.title, "=" * len(part.title), *part.lines)))
        for index, table in enumerate(part.tables):
            print_text(f"\n{table.caption}" if index or part.lines else table.caption)
            print_table(table.header, table.rows[:_MOST_ROWS])
            if len(table.rows) > _MOST_ROWS:
                print(f"… and {len(table.rows) - _MOST_ROWS:,} more: see --html or --json")
        print()
    print("Findings\n========")
    print_text("\n".join(f"! {warning}" for warning in found.warnings) or "No check raised a warning.")
    print(f"\n{INTERVALS}")


def _pairs(option: str, arguments: Sequence[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for argument in arguments:
        name, _, value = (part.strip() for part in argument.partition("="))
        if not name or not value:
            raise Refused(f"{option} takes NAME=VALUE, not {argument!r}.")
        if pairs.setdefault(name, value) != value:
            raise Refused(f"{option} gives {name} two values, {pairs[name]!r} and {value!r}.")
    return pairs


def _weights(option: str, arguments: Sequence[str]) -> dict[str, float]:
    weights = {}
    for name, value in _pairs(option, arguments).items():
        try:
            weights[name] = float(value)
        except ValueError:
            raise Refused(
                f"{option} {name}={value}: give one number such as 0.6, and repeat {option} for each."
            ) from None
    return weights
