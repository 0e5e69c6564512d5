"""The public and final boards, and the log of submissions that `ceosim audit` reads."""

from collections import Counter
from statistics import fmean
from typing import Any

from ceosim.domain.command import Data
from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.contest.folder import ContestFolder
from ceosim.replays.evaluation.contest.submission import Stage, Submission, failures
from ceosim.replays.evaluation.contest.terms import TRACKS, Track
from ceosim.replays.output.sheets import write_sheet

LOG_FILE = "submissions.csv"


def is_played(folder: ContestFolder, submission: Submission, stage: Stage) -> bool:
    """Whether a submission has a result on every seed of a stage."""
    return len(submission.results(stage)) == len(folder.seeds(stage))


def entries(folder: ContestFolder) -> dict[tuple[str, Track], Submission]:
    """Each team's best public submission in each track; of equals, the latest."""
    played = [submission for submission in folder.submissions() if is_played(folder, submission, "public")]
    ranked = sorted(played, key=lambda submission: submission.mean_score("public") or 0)
    return {(submission.team, submission.track): submission for submission in ranked if submission.track}


def board(folder: ContestFolder, final: bool) -> list[Data]:
    """A row for each team that has submitted, best first. A track without an entry counts as 0."""
    weights, chosen = folder.contest.weights, entries(folder)
    if final and not (folder.closed and all(is_played(folder, entry, "hidden") for entry in chosen.values())):
        raise Refused(f"there is no final board until `ceosim contest close {folder.path}` has finished.")
    term_weights = {"public": weights.public, "hidden": weights.hidden, "worst": weights.worst}
    rows = []
    for team in dict.fromkeys(submission.team for submission in folder.submissions()):
        row: Data = {"team": team, "score": 0.0}
        for track in TRACKS:
            terms = _terms(chosen.get((team, track)))
            row[track] = sum(term_weights[term] * terms[term] for term in terms) if final else terms["public"]
            row["score"] += getattr(weights, track) * row[track]
            if final:
                row |= {f"{track}_{term}": value for term, value in terms.items()}
        rows.append({name: round(value, 2) if name != "team" else value for name, value in row.items()})
    rows.sort(key=lambda row: -row["score"])
    return [{"rank": 1 + sum(other["score"] > row["score"] for other in rows), **row} for row in rows]


def remarks(folder: ContestFolder, stage: Stage) -> list[str]:
    """Why a board may show less than a team expects."""
    submissions = [submission for submission in folder.submissions() if not submission.rejection]
    lines = [
        f"Submission {submission.number} of {submission.team}: {failed}"
        for submission in submissions
        if (failed := failures(submission.results(stage)))
    ]
    if waiting := sum(not is_played(folder, submission, "public") for submission in submissions):
        lines.append(f"Submissions not yet played: {waiting}. Run `ceosim contest play {folder.path}`.")
    return lines


def write_log(folder: ContestFolder) -> None:
    """Write the contest's log of submissions as CSV."""
    chosen = {entry.number for entry in entries(folder).values()}
    rows = [_log_row(folder, submission, submission.number in chosen) for submission in folder.submissions()]
    header = list(dict.fromkeys(name for row in rows for name in row))
    write_sheet(folder.path / LOG_FILE, header, ([row.get(name) for name in header] for row in rows), replace=True)


def _terms(entry: Submission | None) -> dict[str, float]:
    if entry is None:
        return {"public": 0.0, "hidden": 0.0, "worst": 0.0}
    worst = min(game.score for game in entry.results())
    return {"public": entry.mean_score("public") or 0.0, "hidden": entry.mean_score("hidden") or 0.0, "worst": worst}


def _log_row(folder: ContestFolder, submission: Submission, selected: bool) -> Data:
    row: Data = {"id": submission.number, "submitted_at": submission.submitted_at, "team": submission.team}
    row |= {"track": submission.track, "status": "pending", "cause": None, "detail": submission.rejection}
    if submission.rejection:
        return row | {"status": "failed", "cause": "packaging"}
    if not is_played(folder, submission, "public"):
        return row
    games, weights = submission.results("public"), folder.contest.weights
    if all(game.cause for game in games):
        cause = Counter(game.cause for game in games).most_common(1)[0][0]
        return row | {"status": "failed", "cause": cause, "detail": games[0].detail}
    row |= {
        "status": "finished",
        "selected": "yes" if selected else None,
        "public_score": submission.mean_score("public"),
    }
    if is_played(folder, submission, "hidden"):
        row |= {"hidden_score": submission.mean_score("hidden"), "term_worst": _terms(submission)["worst"]}
        row |= {"weight_public": weights.public, "weight_hidden": weights.hidden, "weight_worst": weights.worst}
        row["track_weight"] = getattr(weights, str(submission.track))
    row |= {"calls": _mean([game.calls for game in games]), "seconds": _mean([game.seconds for game in games])}
    measures = dict.fromkeys(name for game in games for name in game.measures)
    return row | {name: _mean([game.measures.get(name) for game in games]) for name in measures}


def _mean(values: list[Any]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), 6) if known else None
