"""Made-up cases, answers and ratings for the tests of `ceosim cases`."""

import csv
import json
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples" / "cases"
CHECKLIST = ["Cuts advertising", "Delays both hires", "Declines the loan", "Briefs the staff", "Offers prepayment"]
HEADER = "case,author,reviewer,domain,localization,reasoning,communication,actionability,met,partly,unmet,rank"


def case(id="c1", **changes):
    situation = "Cash lasts six months. A bank has a loan ready. What now?"
    return {"id": id, "domain": "finance", "situation": situation, "checklist": CHECKLIST} | changes


def answer(case="c1", author="zelda", text="Spend less.", **changes):
    return {"case": case, "author": author, "text": text} | changes


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def write_ratings(path, *rows, header=HEADER):
    path.write_text("\n".join((header, *rows)) + "\n", "utf-8")
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
