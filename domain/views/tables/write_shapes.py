"""Writes `shapes.toml` from the models. Run it as a module after changing one."""

import json
from pathlib import Path
from typing import get_args

from ceosim.domain.views.tables.models import MODELS

SHAPES_FILE = Path(__file__).with_name("shapes.toml")

_SQL_TYPES: dict[object, str] = {int: "INTEGER", float: "REAL", str: "TEXT"}


def shapes_toml() -> str:
    """What the file should hold."""
    lines = ["# Generated from models.py. To update it: python -m ceosim.domain.views.tables.write_shapes"]
    for name, model in MODELS.items():
        table = model.metadata.tables[name]
        lines += ["", f"[{name}]", f'name = "{name}"', f"key = {json.dumps(table.primary_key.columns.keys())}"]
        for column, field in model.model_fields.items():
            kind, *_ = get_args(field.annotation) or [field.annotation]
            lines.append(f'columns.{column} = "{_SQL_TYPES[kind]}"')
            if choices := table.columns[column].info.get("choices"):
                lines.append(f"choices.{column} = {json.dumps(choices)}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    SHAPES_FILE.write_text(shapes_toml(), encoding="utf-8")
