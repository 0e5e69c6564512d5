"""Who took part, and how often a submission failed."""

from collections import Counter

import msgspec

from ceosim.replays.evaluation.audit.log import HIDDEN, STATUSES, Log, grouped
from ceosim.replays.evaluation.audit.outline import Part, Table, counted, percent, track_name
from ceosim.replays.evaluation.statistics import Estimate, proportion

_WORRYING_FAILURE_RATE = 0.1


class Stage(msgspec.Struct):
    """How many teams and submissions reached one stage of a contest."""

    stage: str
    teams: int
    submissions: int


class Participation(msgspec.Struct):
    """How far teams and submissions got."""

    funnel: list[Stage]
    statuses: dict[str, int]
    without_team: int


class Share(msgspec.Struct):
    """How many of some submissions failed."""

    name: str
    failed: int
    of: int


class Failures(msgspec.Struct):
    """The failed submissions, in all and by cause, track and team."""

    failed: int
    submissions: int
    rate: Estimate
    by_cause: list[Share]
    by_track: list[Share]
    by_team: list[Share]


def participation(log: Log) -> Participation:
    """Count the teams and submissions at each stage."""
    finished = [one for one in log.submissions if one.status == "finished"]
    stages = {"submitted": log.submissions, "finished": finished}
    if tracks := {one.track for one in log.submissions} - {""}:
        reach = Counter(team for team, track in {(one.team, one.track) for one in finished} if team and track)
        if len(tracks) > 1:
            stages["finished in every track"] = [one for one in finished if reach[one.team] == len(tracks)]
    if HIDDEN in log.columns:
        stages["has a hidden score"] = [one for one in finished if HIDDEN in one.numbers]
    statuses = Counter(one.status for one in log.submissions)
    return Participation(
        [Stage(name, len({one.team for one in reached} - {""}), len(reached)) for name, reached in stages.items()],
        {status: statuses[status] for status in STATUSES},
        sum(not one.team for one in log.submissions),
    )


def failures(log: Log) -> Failures | None:
    """Count the submissions that failed."""
    if "status" not in log.columns and "cause" not in log.columns:
        return None
    total = len(log.submissions)
    failed = [one for one in log.submissions if one.status == "failed"]

    def shares(column: str) -> list[Share]:
        if column not in log.columns:
            return []
        groups = grouped(failed if column == "cause" else log.submissions, lambda one: getattr(one, column))
        found = [
            Share(name, sum(one.status == "failed" for one in group), total if column == "cause" else len(group))
            for name, group in groups.items()
        ]
        return sorted(found, key=lambda share: (-share.failed, share.name))

    return Failures(
        len(failed), total, proportion(len(failed), total), shares("cause"), shares("track"), shares("team")
    )


def describe_participation(found: Participation) -> Part:
    """The audit's part on participation."""
    part = Part("Participation", "A team reaches a stage if any of its submissions does.")
    statuses = ", ".join(f"{count:,} {status}" for status, count in found.statuses.items() if count)
    first = found.funnel[0]
    part.lines.append(f"{counted(first.teams, 'team')} made {counted(first.submissions, 'submission')}: {statuses}.")
    if found.without_team:
        part.lines.append(f"Submissions that name no team ({found.without_team:,}) count in totals, but on no board.")
    rows = [(stage.stage, stage.teams, stage.submissions) for stage in found.funnel]
    part.tables.append(Table("Funnel", ("Stage", "Teams", "Submissions"), rows))
    return part


def describe_failures(found: Failures) -> Part:
    """The audit's part on failed submissions."""
    part = Part("Failures", "Rates are shares of all submissions, cancelled and pending ones included.")
    part.lines.append(f"{found.failed:,} of {found.submissions:,} failed: {found.rate.text(percent)}.")
    if found.rate.value >= _WORRYING_FAILURE_RATE:
        commonest = found.by_cause[0].name if found.by_cause else ""
        cause = f" The commonest cause: {commonest}." if commonest else ""
        part.warnings.append(f"{percent(found.rate.value)} of submissions failed.{cause}")
    for kind, blank, shares in (
        ("cause", "(none given)", found.by_cause),
        ("track", track_name(""), found.by_track),
        ("team", "(no team)", [share for share in found.by_team if share.failed]),
    ):
        rows = [(share.name or blank, share.failed, share.of, percent(share.failed / share.of)) for share in shares]
        part.tables.append(Table(f"By {kind}", (kind.title(), "Failed", "Of", "Rate"), rows))
    return part
