"""A run saved in each format that there has ever been must open, and give the tables that it gave then."""

import json
import lzma
from pathlib import Path

import pytest

from ceosim.engine.disk_log import FORMAT_VERSION, LOG_FILE
from ceosim.replays.run import Run


def unpacked(name):
    return lzma.decompress(Path(__file__).with_name(f"{name}.xz").read_bytes())


def in_any_order(rows):
    return sorted(rows, key=repr)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_saved_run_gives_the_same_tables(version, tmp_path):
    (tmp_path / LOG_FILE).write_bytes(unpacked(f"format-{version}.sqlite"))
    expected = json.loads(unpacked(f"format-{version}.json"))
    with Run.open(tmp_path, writable=False) as run:
        assert run.history.start.format_version == version
        assert sorted({type(event).__name__ for _, event in run.history.events()}) == expected["events"]
        for table, rows in expected["tables"].items():
            found = run.query(f"SELECT {', '.join(rows[0])} FROM {table}")["rows"]
            assert in_any_order(found) == in_any_order(rows), table
