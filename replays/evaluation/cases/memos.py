"""Answering cases with what their runs' players wrote and did."""

from collections.abc import Sequence
from pathlib import Path

from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.cases.answer import Answer
from ceosim.replays.evaluation.cases.case import Case
from ceosim.replays.evaluation.cases.faults import some_of
from ceosim.replays.evaluation.cases.in_game import NO_MEMO, own_answer


def memo_answers(cases: Sequence[Case], author: str, source: Path) -> tuple[list[Answer], list[str]]:
    """The players' own answers to the cases of a file, and remarks on those that are left out or have no memo."""
    if not (name := " ".join(author.split())):
        raise Refused("the author's name is blank.")
    found = {case.id: own_answer(case, name) for case in cases if case.origin}
    if not found:
        raise Refused(f"no case in {source} has an origin in a run. `ceosim cases cut` makes cases that do.")
    if not (answers := [answer for answer in found.values() if answer]):
        raise Refused("the player wrote no memo and changed nothing on the day of any of these cases.")
    remarks = {
        "Left out, as they have no origin": [case.id for case in cases if not case.origin],
        "Left out, as the player wrote and changed nothing that day": [case for case in found if not found[case]],
        "Tool calls alone, as the player wrote no memo": [one.case for one in answers if one.text == NO_MEMO],
    }
    return answers, [f"{what}: {some_of(ids)}." for what, ids in remarks.items() if ids]
