"""TOML, JSON and JSON Lines as people type and paste them. A refusal shows the line at fault."""

import re
import tomllib
from typing import Any

import msgspec

from ceosim.engine.errors import Refused
from ceosim.replays.input.text_files import line_at

# Text that is copied from a page or a document brings these along, and nobody can see them.
_ODD_SPACE = "[\u00a0\u2000-\u200a\u202f\u205f\u3000]"
_NO_WIDTH = "[\u200b\u2060\ufeff]"
_STRING_OR_COMMENT = "|".join(
    (
        r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}',
        r"'''(?:[^']|'(?!''))*+'{0,5}",
        r'"(?:[^"\\\n]|\\.)*+"?',
        r"'[^'\n]*+'?",
        r"#[^\n]*+",
    )
)
_KEPT_OR_UNSEEN = re.compile(f"(?P<kept>{_STRING_OR_COMMENT})|(?P<space>{_ODD_SPACE})|{_NO_WIDTH}", re.DOTALL)
_FENCED = re.compile(r"(\s*+)```\w*(\n.*\n)```\s*", re.DOTALL)
_HINTS = {
    r"[“”‘’„]": "Use straight quotes, not curly ones.",
    r"[−–—]\s*\d": "Use a plain hyphen for a minus sign.",
    r"[=:]\s*(True|False|TRUE|FALSE)\b": "Write true and false in lower case.",
    r"[=:]\s*-?(\$\d|\d[\d.]*([, ]\d|\s*%))": "Write a number in plain digits, such as 1234.5.",
    r"^\s*(//|/\*)|,\s*//": "JSON has no comments, and TOML's start with #.",
    r"^\s*[\w.]+\s*:": 'TOML has key = value, and JSON has "key": value.',
    r"^\s*[\w.]+\s*=\s*(?!true|false)[^\W\d]": "Put text in double quotes.",
}


def parse_toml(text: str, place: str) -> dict[str, Any]:
    """A TOML document. `place` names it in a refusal."""
    text = _as_it_looks(text)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Refused(f"{place} is nested too deeply.") from None
    except ValueError as error:
        line = re.search(r"\(at line (\d+)", str(error))
        raise Refused(f"{place} is not valid TOML: {error}.{_quoted(text, int(line[1])) if line else ''}") from None


def parse_json(text: str, place: str) -> Any:
    """A JSON document. `place` names it in a refusal."""
    text = _as_it_looks(text)
    try:
        return msgspec.json.decode(text)
    except RecursionError:
        raise Refused(f"{place} is nested too deeply.") from None
    except msgspec.DecodeError as error:
        cause = str(error).removeprefix("JSON is malformed: ")
        if offset := re.search(r" \(byte (\d+)\)", cause):
            line = line_at(text, int(offset[1]))
            where = f" (line {line})" if "\n" in text.strip() else ""
            raise Refused(
                f"{place} is not valid JSON: {cause[: offset.start()]}{where}.{_quoted(text, line)}"
            ) from None
        if "truncated" in cause:
            cause = "it ends before a bracket or a quote is closed" if text.strip() else "it is empty"
        raise Refused(f"{place} is not valid JSON: {cause}.") from None


def parse_json_records(text: str, place: str) -> list[tuple[str, Any]]:
    """The records of JSON Lines or of one JSON document, such as an array, each with its place."""
    text = _as_it_looks(text)
    lines = [(f"{place}, line {number}", line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if all(line.lstrip().startswith("{") and line.rstrip().endswith("}") for _, line in lines[:1]):
        return [(where, parse_json(line, where)) for where, line in lines]
    document = parse_json(text, place)
    records = document if isinstance(document, list) else [document]
    return [(f"{place}, entry {number}", record) for number, record in enumerate(records, 1)]


def _as_it_looks(text: str) -> str:
    """The text without a Markdown fence, and with plain spaces between its values. Lines keep their numbers."""
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1] + fenced[2]
    if not re.search(f"{_ODD_SPACE}|{_NO_WIDTH}", text):
        return text
    return _KEPT_OR_UNSEEN.sub(lambda found: found["kept"] or (" " if found["space"] else ""), text)


def _quoted(text: str, number: int) -> str:
    """The line at fault if it is short enough to show, and a common slip if it has one."""
    line = text.split("\n", number)[number - 1].strip()
    if not line or len(line) > 120:
        return ""
    hint = next((f" {hint}" for slip, hint in _HINTS.items() if re.search(slip, line)), "")
    return f" It reads {line!r}.{hint}"
