"""The weights of a composite: from the command line, else from the log, else the study's."""

import math
from collections.abc import Mapping, Sequence

from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.evaluation.audit.log import HIDDEN, PUBLIC, TERM, WEIGHT, Log, Submission, column_of
from ceosim.replays.output.sheets import column_key

_STUDY_TERM_WEIGHTS = (0.6, 0.3, 0.1)  # public, hidden, a third signal
_STUDY_TRACK_WEIGHTS = {"planning": 0.4, "execution": 0.6}


def term_columns(log: Log) -> dict[str, str]:
    """Each term that a composite could have, with its column."""
    columns = {"public": PUBLIC, "hidden": HIDDEN} | {name.removeprefix(TERM): name for name in log.family(TERM)}
    return {term: column for term, column in columns.items() if any(track.having(column) for track in log.tracks)}


def term_weights(log: Log, given: Mapping[str, float]) -> tuple[dict[str, float], str]:
    """With where they came from. Empty if there is nothing to go by."""
    terms = list(term_columns(log))
    if given:
        return _checked("term", given, terms), "as given"
    logged = {name.removeprefix(WEIGHT): _constant(log.submissions, name) for name in log.family(WEIGHT)}
    if weights := {term: weight for term, weight in logged.items() if weight is not None}:
        if not all(term in terms for term, weight in weights.items() if weight):
            return {}, ""  # a contest in progress logs the weight of its hidden score before it has any
        return _checked(
            "term", {term: weight for term, weight in weights.items() if term in terms}, terms
        ), "from the log"
    if len(terms) == len(_STUDY_TERM_WEIGHTS) and terms[:2] == ["public", "hidden"]:
        return dict(zip(terms, _STUDY_TERM_WEIGHTS, strict=True)), "assumed; set them with --weight"
    return {}, ""


def track_weights(log: Log, given: Mapping[str, float]) -> tuple[dict[str, float], str]:
    """The weight of each track, and where the weights came from."""
    tracks = [track.name for track in log.tracks if track.name] or [""]
    if given:
        return _checked("track", given, tracks), "as given"
    logged = {track.name: _constant(track.finished, "track_weight") for track in log.tracks}
    if weights := {track: weight for track, weight in logged.items() if weight is not None}:
        return _checked("track", weights, list(logged)), "from the log"
    is_study = sorted(map(column_key, tracks)) == sorted(_STUDY_TRACK_WEIGHTS)
    assumed = {track: _STUDY_TRACK_WEIGHTS[column_key(track)] if is_study else 1 / len(tracks) for track in tracks}
    return assumed, "assumed; set them with --track-weight"


def _constant(submissions: Sequence[Submission], column: str) -> float | None:
    values = sorted(set(column_of(submissions, column)))
    if len(values) > 1:
        raise Refused(f"column {column} holds both {values[0]:g} and {values[1]:g}. A weight must have one value.")
    return values[0] if values else None


def _checked(kind: str, weights: Mapping[str, float], choices: Sequence[str]) -> dict[str, float]:
    """In the order of the choices and under their spelling, without those of no weight."""
    by_key = {column_key(choice): choice for choice in choices}
    checked = {}
    for name, weight in weights.items():
        key = column_key(name)
        choice = name if name in choices else by_key.get(key, by_key.get(key.removeprefix(TERM).removesuffix("_score")))
        if choice is None:
            raise unknown_name(kind, name, filter(None, choices))
        if not (math.isfinite(weight) and 0 <= weight <= 1e12):
            raise Refused(f"the weight of {name} is {weight:g}. It must be from 0 to 1e12; negate a penalty's column.")
        checked[choice] = weight
    if not any(checked.values()):
        raise Refused(f"every {kind} has a weight of 0. Give at least one a weight.")
    return {choice: checked[choice] for choice in choices if checked.get(choice)}
