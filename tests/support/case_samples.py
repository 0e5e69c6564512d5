"""Made-up cases, answers and ratings for the tests of `ceosim cases`."""

import csv
import json
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples" / "cases"
CHECKLIST = ["Cuts advertising", "Delays both hires", "Declines the loan", "Briefs the staff", "Offers prepayment"]
HEADER = "case,author,reviewer,domain,localization,reasoning,communication,actionability,met,partly,unmet,rank"

# The lowest contrast of any text on a page against what lies behind it, as WCAG measures it, and its smallest size.
LEGIBILITY = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
    .map((part) => (part <= 10 ? part / 3294 : (part / 269 + 0.052) ** 2.4))
    .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0.05);
  const behind = (one) => {
    const colour = getComputedStyle(one).backgroundColor;
    return colour.startsWith("rgba") ? behind(one.parentElement) : colour;
  };
  const texts = [...document.body.querySelectorAll("*")].filter(
    (one) => one.checkVisibility() && [...one.childNodes].some((node) => node.nodeType === 3 && node.data.trim()));
  const contrasts = texts.map((one) => {
    const ratio = light(getComputedStyle(one)[one.ownerSVGElement ? "fill" : "color"]) / light(behind(one));
    return Math.max(ratio, 1 / ratio);
  });
  const scale = ({ a, b }) => Math.hypot(a, b);
  const sizes = texts.map(
    (one) => parseFloat(getComputedStyle(one).fontSize) * (one.ownerSVGElement ? scale(one.getScreenCTM()) : 1));
  return { ground: light(behind(document.body)), contrast: Math.min(...contrasts), pixels: Math.min(...sizes) };
}"""


def assert_legible_in_the_dark(tab):
    found = tab.evaluate(LEGIBILITY)
    assert found["ground"] < 0.1 and found["contrast"] >= 4.5 and found["pixels"] >= 11, found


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
