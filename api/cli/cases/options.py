"""The arguments that several steps share."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

CasesFile = Annotated[Path, Parameter(help="The cases: .json, .jsonl, .toml, .csv or .xlsx.")]
AnswersFiles = Annotated[list[Path], Parameter(help="One or more files of answers.")]
RatingsFiles = Annotated[list[Path], Parameter(help="One or more CSV or .xlsx files with one rating a row.")]
Attributes = Annotated[
    list[str] | None, Parameter(consume_multiple=True, help="What is scored from 1 to 5, if not the usual five.")
]
Hide = Annotated[
    list[str] | None, Parameter(consume_multiple=True, help="Words to hide in the texts, beside the authors' names.")
]


def print_remarks(remarks: Iterable[str]) -> None:
    for text in remarks:
        print("Note:", "".join(letter if letter.isprintable() else "�" for letter in text), file=sys.stderr)
