"""How the best public score rose, and whether the top of the board still separates teams."""

from collections.abc import Sequence
from statistics import median

import msgspec

from ceosim.replays.evaluation.audit.log import PUBLIC, Log, Submission, column_of, grouped
from ceosim.replays.evaluation.audit.outline import Part, Table, names, number, track_name, within

_NEAR_SHARE = 0.02


class Record(msgspec.Struct):
    """A submission that beat the best score before it."""

    position: int
    submission: str
    team: str
    score: float


class Curves(msgspec.Struct):
    """The records of one track, overall and by team."""

    track: str
    records: list[Record]
    by_team: dict[str, list[Record]]  # best team first


class Top(msgspec.Struct):
    """The best score, when it was first reached, and how many share it."""

    ceiling: float
    first_reached_at: int
    submissions_since: int
    scored: int
    distinct_scores: int
    submissions_at_ceiling: int
    teams_at_ceiling: list[str]
    teams_near_ceiling: list[str]  # those at it included
    saturated: bool


class Saturation(Top):
    """The top of the whole board, and of each track."""

    by_track: dict[str, Top]


def best_so_far(log: Log) -> list[Curves]:
    """How the best public score rose in each track."""
    curves = []
    for track in log.tracks:
        if scored := track.having(PUBLIC):
            teams = {
                team: _records(own, log.sign) for team, own in grouped(scored, lambda one: one.team).items() if team
            }
            ranked = sorted(teams.items(), key=lambda item: (-log.sign * item[1][-1].score, item[1][-1].position))
            curves.append(Curves(track.name, _records(scored, log.sign), dict(ranked)))
    return curves


def saturation(log: Log) -> Saturation | None:
    """Measure how crowded the top of the board is."""
    by_track = {track.name: scored for track in log.tracks if (scored := track.having(PUBLIC))}
    if not by_track:
        return None
    everything = sorted((one for scored in by_track.values() for one in scored), key=lambda one: one.position)
    tops = {name: _top(scored, log.sign) for name, scored in by_track.items()}
    return Saturation(**msgspec.structs.asdict(_top(everything, log.sign)), by_track=tops)


def _records(scored: Sequence[Submission], sign: int) -> list[Record]:
    records: list[Record] = []
    for one in scored:
        if not records or sign * one.numbers[PUBLIC] > sign * records[-1].score:
            records.append(Record(one.position, one.id, one.team, one.numbers[PUBLIC]))
    return records


def _top(scored: Sequence[Submission], sign: int) -> Top:
    scores = column_of(scored, PUBLIC)
    record = _records(scored, sign)[-1]

    def teams_within(margin: float) -> list[str]:
        return sorted({one.team for one in scored if abs(one.numbers[PUBLIC] - record.score) <= margin} - {""})

    # Measured from the median, because one disastrous score would make everyone else look close.
    middle = median(scores)
    tied, near = teams_within(0), teams_within(_NEAR_SHARE * abs(record.score - middle))
    return Top(
        ceiling=record.score,
        first_reached_at=record.position,
        submissions_since=sum(one.position > record.position for one in scored),
        scored=len(scores),
        distinct_scores=len(set(scores)),
        submissions_at_ceiling=scores.count(record.score),
        teams_at_ceiling=tied,
        teams_near_ceiling=near,
        saturated=len(tied) >= 2 or len(near) >= 3,
    )


def describe_best_so_far(found: list[Curves]) -> Part:
    """The audit's part on the best score so far."""
    part = Part("Best so far", "Submissions are numbered in order of time, across all tracks.")
    rows = [
        (track_name(curves.track), record.position, record.submission, record.team, number(record.score))
        for curves in found
        for record in curves.records
    ]
    part.tables.append(Table("Each new record", ("Track", "Number", "Id", "Team", "Public score"), rows))
    return part


def describe_saturation(found: Saturation) -> Part:
    """The audit's part on saturation."""
    part = Part(
        "Saturation",
        "The ceiling is the best public score. A score is near it within 2% of the way from the ceiling to the median. "
        "A board is saturated when two teams share the ceiling or three are near it.",
    )
    part.lines.append(
        f"The ceiling is {number(found.ceiling)}, first reached by submission number {found.first_reached_at:,}. "
        f"Scored submissions since then: {found.submissions_since:,}."
    )
    tops: dict[str, Top] = {track_name(track): top for track, top in found.by_track.items()}
    for track, top in found.by_track.items():
        if top.saturated:
            where = within(track) if track or len(tops) == 1 else " among submissions with no track"
            verb = "share" if top.teams_at_ceiling == top.teams_near_ceiling else "are at or near"
            part.warnings.append(
                f"The top is saturated{where}: "
                f"{names(top.teams_near_ceiling)} {verb} the ceiling of {number(top.ceiling)}."
            )
    if len(tops) > 1:
        tops["(all)"] = found
    header = ("Track", "Ceiling", "Scored", "Distinct scores", "At ceiling", "Teams near", "Teams at ceiling")
    rows = [
        (
            name,
            number(top.ceiling),
            top.scored,
            top.distinct_scores,
            top.submissions_at_ceiling,
            len(top.teams_near_ceiling),
            names(top.teams_at_ceiling),
        )
        for name, top in tops.items()
    ]
    part.tables.append(Table("The top of each board", header, rows))
    return part
