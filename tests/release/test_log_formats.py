"""A run saved in each format that there has ever been must open, and give the tables that it gave then."""

import json

from release.pinned import decompressed
from release.test_released_runs import CORRECTED_COLUMNS

from ceosim.api import Simulation


def format_of(sim):
    return sim.events(0, kind="RunStarted")[0]["fields"]["format_version"]


def in_any_order(rows):
    return sorted(rows, key=repr)


def test_a_saved_run_of_each_format_gives_the_same_events_and_tables(tmp_path):
    with Simulation.create() as new:
        newest = format_of(new)
    assert newest >= 1
    for version in range(1, newest + 1):
        (folder := tmp_path / str(version)).mkdir()
        (folder / "log.sqlite").write_bytes(decompressed(f"format-{version}.sqlite"))
        expected = json.loads(decompressed(f"format-{version}.json"))
        with Simulation.open(folder, read_only=True) as sim:
            assert format_of(sim) == version
            assert sorted({event["kind"] for event in sim.events()}) == expected["events"]
            for table, rows in expected["tables"].items():
                columns = [column for column in rows[0] if (table, column) not in CORRECTED_COLUMNS]
                found = sim.query(f"SELECT {', '.join(columns)} FROM {table}")["rows"]
                then = [{column: row[column] for column in columns} for row in rows]
                assert in_any_order(found) == in_any_order(then), f"{table}, in format {version}"
