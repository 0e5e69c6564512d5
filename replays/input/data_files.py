"""Reading the scenario and plan files that users bring."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.building import Changes, build_scenario, presets
from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.input.documents import parse_json, parse_toml
from ceosim.replays.input.text_files import as_text, read_input
from ceosim.replays.input.workbooks import is_workbook

ScenarioSource = str | Path | Changes | None


def read_data(path: Path, *, may_be_empty: bool = False) -> dict[str, Any]:
    """The settings in a file: JSON if its name ends in `.json` or it opens with a brace, and otherwise TOML."""
    if is_workbook(path):
        raise Refused(f"{path} is a spreadsheet, and this takes a TOML or JSON file.")
    text = as_text(read_input(path), path)
    if not text.strip() and not may_be_empty:
        raise Refused(f"{path} is empty. Was it saved?")
    if path.suffix.lower() != ".json" and not text.lstrip().startswith("{"):
        return parse_toml(text, str(path))
    if not isinstance(data := parse_json(text, str(path)), dict):
        raise Refused(f"{path} is not valid JSON for this use: it must hold one object, as in {{...}}.")
    return data


def scenario_changes(source: ScenarioSource) -> Changes:
    """The figures that a preset, a file or a mapping changes."""
    if source is None or isinstance(source, Mapping):
        return source or {}
    if not isinstance(source, str | Path):
        raise Refused(f"a scenario is a preset's name, a file or a mapping, not {source!r:.40}.")
    if (name := str(source).lower().replace("-", "_")) in presets():
        return presets()[name]
    if not Path(source).suffix and not Path(source).is_file():
        raise unknown_name("scenario", source, presets())
    return read_data(Path(source))


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """`key=value` pairs. A value is read as TOML where it can be, and is otherwise text."""
    changes = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise Refused(f"expected key=value, as in competitor.enabled=false, not {assignment!r:.80}.")
        try:
            changes[key] = tomllib.loads(f"value = {text.lower() if text.isalpha() else text}")["value"]
        except (ValueError, RecursionError):
            changes[key] = text
    return changes


def load_scenario(rules: str, *sources: ScenarioSource, days: int | None = None, cash: float | None = None) -> Scenario:
    """Later sources win over earlier ones, and `days` and `cash` over all."""
    given = {name: value for name, value in (("days", days), ("cash", cash)) if value is not None}
    return build_scenario(rules, *map(scenario_changes, sources), given)
