"""What a user can see of saved files, through the public surface alone.

`make.py` records what these functions return under the release, and the tests call them again. Editing one changes the
question, so its answer must then be recorded again with the release.
"""

import csv
import hashlib
import io
import json
import os
import shutil
import subprocess
import sysconfig
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from importlib.metadata import entry_points
from pathlib import Path
from unittest.mock import patch

from ceosim.api import Simulation
from ceosim.api.cli import main

PAGE_ROWS = 4000  # within what one query may return
SWEEP = ("sweep", "--agent", "idle", "baseline", "plan.json", "mine.py:steady", "--rules", "standard", "original")
SWEEP += ("--days", 21, "--workers", 1)


def printed(command, *arguments):
    """What a command prints, when it is called in this process. It must succeed."""
    out = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with redirect_stdout(out), redirect_stderr(io.StringIO()) as err:
        try:
            code = command([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
    text = out.buffer.getvalue().decode()
    assert code == 0, f"{arguments} exited with {code}: {err.getvalue() or text}"
    return text


def ceosim(*arguments):
    return json.loads(printed(main, *arguments, "--json"))


def installed(name):
    return entry_points(group="console_scripts")[name].load()


def operation(*arguments):
    command = [Path(sysconfig.get_path("scripts"), "novamind-operation"), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{arguments} exited with {done.returncode}: {done.stderr or done.stdout}"
    return done.stdout


@contextmanager
def operating_in(folder):
    """Use `novamind-operation` on a folder's sessions, and stop the server that it starts."""
    others = {name: value for name, value in os.environ.items() if not name.startswith("NOVAMIND_")}
    with chdir(folder), patch.dict(os.environ, others | {"NOVAMIND_IDLE_SECONDS": "120"}, clear=True):
        try:
            yield
        finally:
            operation("stop")


def table_rows(sim, table):
    rows = []
    while True:
        page = sim.query(f"SELECT * FROM {table} LIMIT {PAGE_ROWS} OFFSET {len(rows)}")
        assert not page.get("truncated"), table
        rows += page["rows"]
        if len(page["rows"]) < PAGE_ROWS:
            return rows


def column_hashes(rows, key):
    """A hash of each column, with each value tied to its row's key. The order of the rows does not count."""
    keys = [repr([row.get(name) for name in key]) for row in rows]

    def hashed(column):
        cells = sorted(f"{known_by}{row[column]!r}" for known_by, row in zip(keys, rows, strict=True))
        return hashlib.sha256("\n".join(cells).encode()).hexdigest()[:16]

    return {column: hashed(column) for column in (rows[0] if rows else ())}


def tables(folder, keys):
    """`keys` names the tables, each with the columns that tell its rows apart."""
    with Simulation.open(folder, read_only=True) as sim:
        found = {table: table_rows(sim, table) for table in keys}
    return {
        table: {"key": keys[table], "rows": len(rows), "columns": column_hashes(rows, keys[table])}
        for table, rows in found.items()
    }


def standing(sim):
    return {"day": sim.day, "cash": sim.cash, "outcome": sim.outcome, "digest": sim.digest}


def state(folder):
    with Simulation.open(folder, read_only=True) as sim:
        reads = ("get_settings", "list_negotiations", "list_research_projects", "list_scripts")
        return standing(sim) | {"dashboard": sim.dashboard} | {tool: sim.call(tool) for tool in reads}


def replay(folder):
    with chdir(folder):
        return ceosim("replay", ".")


def readings(folder):
    with Simulation.open(folder, read_only=True) as sim:
        return {
            "score": sim.score(),
            "truth": column_hashes(sim.truth(), ["day", "group"]),
            "series": column_hashes(sim.series(), ["day"]),
            "group_series": column_hashes(sim.series(by_group=True), ["day", "group"]),
        }


def branches(folder):
    """From before the snapshot of day 30, and from after it."""
    found = {}
    with Simulation.open(folder, read_only=True) as sim:
        for day, luck in ((12, None), (32, None), (32, 9)):
            with sim.branch(day, luck=luck) as branch:
                start = standing(branch)
                branch.step(10)
                found[f"day {day}, luck {luck}"] = [start, standing(branch)]
    return found


def what_ifs(folder):
    with chdir(folder), Simulation.open(".", read_only=True) as sim:
        return {
            "own luck": sim.what_if(21, do="set_prices(A=19)", until=50, workers=1),
            "new luck": sim.what_if(33, changes={"leads.cost": 3}, shocks={36: 0.2}, futures=2, until=45, workers=1),
        }


def answer_enterprises(sim):
    """Some are turned down, some are kept waiting, some get an offer that is too dear, and the rest a cheap one."""
    for thread in sim.enterprise.list_negotiations()["negotiations"]:
        customer, lot = thread["customer_id"], thread["thread_id"] % 5
        if thread["turn"] == "agent" and lot == 1:
            sim.enterprise.reject_enterprise_deal(deals=[customer])
        elif thread["turn"] == "agent" and lot:
            sim.enterprise.send_enterprise_deal(deals=[[customer, [["B", 400 if lot == 2 else 9]]]])


def play_on(folder):
    """To the horizon, in the run's own folder. The longer log must then verify."""
    with Simulation.open(folder) as sim:
        sim.resume()
        resumed = standing(sim)
        while not sim.outcome:
            answer_enterprises(sim)
            sim.step(5)
        found = {"resumed": resumed, "end": standing(sim), "dashboard": sim.dashboard}
    return found | {"replay": replay(folder)}


OF_A_RUN = {each.__name__: each for each in (state, replay, readings, branches, what_ifs, play_on)}


def sweep(folder):
    """The file holds the first seed of two. A row's time and its hashes are not among its results."""
    with chdir(folder):
        first, again = ceosim(*SWEEP, "--seeds", 2), ceosim(*SWEEP, "--seeds", 2)
        boards = ceosim("leaderboard", "sweep.csv")
    with (folder / "sweep.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    results = ("scenario", "days", "status", "score", "final_cash", "digest", "commands", "format_version")
    games = {"{agent}, {rules}, {seed}".format_map(row): {name: row[name] for name in results} for row in rows}
    return {"first": first, "again": again, "rows": len(rows), "games": games, "leaderboard": boards}


def ladder(folder):
    """A run of the release and one made now must be taken for games of one scenario, known by its preset's name."""
    with chdir(folder):
        ceosim("run", "--agent", "baseline", "--scenario", "hard", "--days", 21, "--seed", 2, "--out", "baseline-2")
        return ceosim("leaderboard", "baseline-1", "baseline-2")


def contest(folder):
    """One submission has been played, and one is waiting."""
    with chdir(folder):
        found = {
            "before": ceosim("contest", "board", "cup"),
            "submitted": ceosim("contest", "submit", "cup", "late.json", "--team", "Late"),
            "closed": ceosim("contest", "close", "cup", "--workers", 1),
        }
        logs = sorted(log.relative_to(folder).parent for log in (folder / "cup").rglob("log.sqlite"))
        return found | {"games": {run.as_posix(): ceosim("replay", run) for run in logs}}


def session(folder):
    """Call this while `operating_in` the folder."""
    (world,) = folder.glob("sessions/*/world.nmdb")
    shutil.copy(world, folder / "kept.nmdb")
    ledger = "SELECT MAX(day) AS day, COUNT(*) AS entries FROM ledger"
    found = {
        "ledger": json.loads(operation("query", ledger)),
        "repeated call": json.loads(operation("call", "research_market", "--request-id", "search")),
        "repeated step": operation("next-day", "--days", 9, "--request-id", "step"),
        "next step": operation("next-day", "--days", 5),
        "ledger afterwards": json.loads(operation("query", ledger)),
    }
    (folder / "kept.nmdb").replace(world)
    return found | {"ledger once world.nmdb is put back": json.loads(operation("query", ledger))}


def review(folder):
    with chdir(folder):
        imported = ceosim("cases", "import", "key.json", "ann.csv", "bo.csv", "--out", "ratings.csv")
    with (folder / "ratings.csv").open(encoding="utf-8-sig", newline="") as file:
        return {"imported": imported, "ratings": list(csv.DictReader(file))}


def cut_cases(folder):
    """A case names its run, and the digest of its day. Call this with `standard` unpacked beside the folder."""
    with chdir(folder.parent):
        ceosim("cases", "memos", folder / "cases.jsonl", "--out", folder / "own.jsonl")
    return [json.loads(line) for line in (folder / "own.jsonl").read_text(encoding="utf-8").splitlines()]


def tuned(folder):
    with chdir(folder):
        return ceosim("run", "--agent", "tuned.json", "--days", 35, "--out", "run")
