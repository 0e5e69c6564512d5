"""Write the fixtures. This must be run with release 0.1.0 (commit 5a5faf2), and never with later code.

Check that commit out elsewhere, install it there, and from this tree's `tests` folder run, with that Python:

    python -m release.make

Logs hold clock times and a contest's hidden seeds are random, so no two runs of this give the same bytes. To pin a
later release, add fixtures beside these. `format-1.*` come from `make_format.py`.
"""

import csv
import io
import json
import lzma
import shutil
import sqlite3
import subprocess
import tarfile
import zipfile
from contextlib import chdir, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from release import observing, surface
from release.observing import answer_enterprises, ceosim, operating_in, operation
from release.pinned import FIXTURES, RUNS, unpack

from ceosim import api
from ceosim.api import Refused, Simulation

RELEASE = "5a5faf2"
# Everything that takes months is hurried.
FIGURES = {
    "days": 75,
    "cash": 20_000_000,
    "start.quality": 0.5,
    "drift.grace_days": 0,
    "groups.E1.reply_delay": [2, 0.5],
    "research.days_min": 5,
    "research.tiers.1.days": [12, 1],
    "discovery.chance": 0.6,
    "economy.reading_period_days": 10,
    "economy.publication_delay_days": 5,
    "competitor.first_day": 5,
    "competitor.quiet_final_days": 0,
    "surges.daily_chance": 0.1,
    "surges.lead_factor": [1.1, 1.2],
}
MIXED_QUIRKS = ("shifts_count_twice", "enterprises_ignore_budget", "dead_threads_keep_harming", "surges_start_early")
OPENING = [
    ("set_prices", {"A": 12, "B": 25, "C": 55}),
    ("set_model_tiers", {"A": 3, "B": 4, "C": 5}),
    ("set_usage_quotas", {"A": 90, "B": 20_000, "C": 200_000}),
    ("set_daily_spend", {"operations": 15, "development": 20_000}),
    ("set_capacity_tier", {"tier": 4}),
    ("set_targeted_dev_spend", {"targeted_spend": {"S1": 9000, "E1": 60_000}}),
    ("set_targeted_ad_spend", {"targeted_spend": {"content_marketing": {"S1": 15}, "linkedin": {"E1": 20_000}}}),
    ("set_ads_strength", {"by_group": {"S1": 0.05}}),
    ("set_lead_promotion", {"global_promotion": 2}),
    ("set_promotion", {"by_group": {"S1": 1.5}}),
    ("start_research_project", {"tier": 1}),
    ("research_group", {"group_id": "S1"}),
    *[("research_market", {})] * 4,
    ("post_social_media", {"content": "Hello, <b>world</b> of café owners."}),
    ("register_script", {"name": "cash", "code": "print(nm.vars.cash)"}),
    ("next_week", surface.WEEK),
]
AGENT = """def steady(player, price=25.0):
    player.pricing.set_prices(A=price, B=2 * price, C=4 * price)
    player.pricing.set_usage_quotas(A=500, B=500, C=500)
    player.analytics.set_targeted_dev_spend({"S1": 6000})
    player.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 300}})
"""


def release_folder():
    folder = Path(api.__file__).resolve().parent.parent
    described = subprocess.run(["git", "describe", "--always", "--dirty"], cwd=folder, capture_output=True, text=True)
    if not described.stdout.startswith(RELEASE) or "dirty" in described.stdout:
        raise SystemExit(f"Run this with a clean checkout of {RELEASE}, not with {folder}.")
    return folder


def pack(name):
    """Without caches, locks and servers' logs."""
    with tarfile.open(FIXTURES / f"{name}.tar.xz", "w:xz") as archive:
        for file in sorted(Path(name).rglob("*")):
            if file.is_file() and file.suffix not in (".lock", ".log", ".pyc") and not file.name.startswith("tables."):
                member = tarfile.TarInfo(file.relative_to(name).as_posix())
                member.size = file.stat().st_size
                archive.addfile(member, io.BytesIO(file.read_bytes()))


def record(name, observed):
    (FIXTURES / f"{name}.json.xz").write_bytes(lzma.compress(json.dumps(observed).encode()))


def in_a_copy(name, observe, *beside):
    with TemporaryDirectory() as parent:
        for other in beside:
            unpack(other, parent)
        return observe(unpack(name, parent))


def play_until(sim, day):
    while sim.day < day:
        answer_enterprises(sim)
        sim.step(min(3, day - sim.day))


def play_the_middle(folder):
    """To day 38. A run that has been opened again takes a snapshot on day 30."""
    with Simulation.open(folder) as sim:
        play_until(sim, 35)
        sim.research.start_research_project(tier=2)
        sim.analytics.log_rationale("If a competitor launches, spend more on development.")
        play_until(sim, 38)
        sim.market.research_group(group_id="S2")
        sim.market.research_group(group_id="E1")
        answer_enterprises(sim)
        assert {thread["turn"] for thread in sim.enterprise.list_negotiations()["negotiations"]} > {"agent"}


def play(name, rules, seed, changes=None):
    with Simulation.create(name, seed=seed, rules=rules, changes=FIGURES | (changes or {})) as sim:
        for tool, arguments in OPENING:
            sim.call(tool, **arguments)
        play_until(sim, 16)
        rows = sim.query("SELECT customer_id FROM subscriptions WHERE status = 'subscribed' ORDER BY 1")["rows"]
        first, second, last = (str(rows[at]["customer_id"]) for at in (0, 1, -1))
        sim.pricing.set_promotion(by_customer={first: 3, last: 1})
        sim.marketing.set_ads_strength(by_customer={second: 0.4})
        sim.analytics.set_targeted_ops_spend(by_customer={first: 5}, by_group={"E1": 50})
        sim.analytics.log_forecast({"cash_1wk": {"point": 17e6, "lower": 15e6, "upper": 19e6}})
        for tool, arguments in (("set_prices", {"A": -1}), ("hire", {}), ("research_group", {"group_id": "S9"})):
            with suppress(Refused):
                sim.call(tool, **arguments)
        play_until(sim, 22)
    play_the_middle(name)


def make_runs():
    play("standard", "standard", 11)
    play("original", "original", 12)
    play("mixed-quirks", "standard", 2**100 + 13, {f"quirks.{quirk}": True for quirk in MIXED_QUIRKS})
    ceosim("branch", "standard", "--day", 22, "--luck", 7, "--out", "new-luck")
    change = ("--set", "leads.cost=2", "--shock", "26=0.05", "--shock", "45=0.1")
    ceosim("branch", "original", "--day", 22, *change, "--out", "changed-and-shocked")
    play_the_middle("new-luck")
    play_the_middle("changed-and-shocked")

    shutil.copytree("standard", "unfinished-step")
    with Simulation.open("unfinished-step") as sim:
        sim.call("next_week", **surface.WEEK)
    with closing(sqlite3.connect("unfinished-step/log.sqlite")) as log, log:  # as a kill after its first day leaves it
        log.execute("DELETE FROM entries WHERE day > 39")
        log.execute("UPDATE head SET position = (SELECT MAX(position) FROM entries)")

    for name in RUNS:
        pack(name)
        observed = {part: in_a_copy(name, observe) for part, observe in observing.OF_A_RUN.items()}
        with Simulation.open(name, read_only=True) as sim:
            keys = {table: key_of(observing.table_rows(sim, table)) for table in sim.call("list_all_tables")["tables"]}
        record(name, observed | {"tables": observing.tables(name, keys)})


def key_of(rows):
    """The fewest leading columns that tell the rows apart."""
    columns = list(rows[0]) if rows else []
    prefixes = (columns[:length] for length in range(1, len(columns)))
    return next((key for key in prefixes if len({tuple(map(row.get, key)) for row in rows}) == len(rows)), columns)


def write_plan(path, price, development=3000):
    calls = [("set_prices", {"A": price, "B": 25, "C": 55}), *OPENING[1:3]]
    calls += [("set_targeted_dev_spend", {"targeted_spend": {"S1": development}})]
    calls += [("set_targeted_ad_spend", {"targeted_spend": {"content_marketing": {"S1": 500}}})]
    Path(path).write_text(json.dumps({"actions": [{"day": 0, "tool": tool, "args": args} for tool, args in calls]}))


def make_sweep():
    write_plan("plan.json", 12)
    Path("mine.py").write_text(AGENT)
    ceosim(*observing.SWEEP, "--seeds", 1)


def make_ladder():
    ceosim("run", "--agent", "baseline", "--scenario", "hard", "--days", 21, "--seed", 1, "--out", "baseline-1")


def make_contest():
    game = ("--days", 21, "--set", "start.quality=1", "--full-score-cash", 1.1e6)
    ceosim("contest", "create", "cup", "--public-seeds", 1, "--hidden-seeds", 1, *game)
    for name, price in (("early", 18), ("waiting", 20), ("late", 22)):
        write_plan(f"{name}.json", price, development=0)
    ceosim("contest", "submit", "cup", "early.json", "--team", "Early")
    assert ceosim("contest", "play", "cup", "--workers", 1)["board"][0]["score"] > 0
    ceosim("contest", "submit", "cup", "waiting.json", "--team", "Waiting")


def make_session():
    with operating_in("."):
        operation("new-session", "--days", 60, "--seed", 3)
        for tool, arguments in (*OPENING[:3], ("set_targeted_ad_spend", {"targeted_spend": {"linkedin": {"S1": 50}}})):
            operation("call", tool, "--args", json.dumps(arguments))
        operation("call", "research_market", "--request-id", "search")
        operation("next-day", "--days", 9, "--request-id", "step")


def make_kit():
    """The code in a kit's `novamind-operation`, without the launcher, which names the Python that wrote it."""
    with TemporaryDirectory() as kit:
        ceosim("kit", kit)
        with zipfile.ZipFile(Path(kit, "novamind-operation")) as archive:
            archive.extractall(members=[name for name in archive.namelist() if name != "__main__.py"])


def make_review():
    """The cases are the made-up examples, and the sheets are filled in by rote."""
    shutil.copytree(release_folder() / "examples/cases", ".", dirs_exist_ok=True)
    files = ("made-up-cases.toml", "made-up-answers.jsonl")
    ceosim("cases", "review", *files, "--reviewers", "ann", "bo", "--seed", 1, "--out", "dealt")
    shutil.copy("dealt/key.json", ".")
    for reviewer in ("ann", "bo"):
        with Path(f"dealt/forms/{reviewer}.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        fill_in(rows)
        with Path(f"{reviewer}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
    shutil.rmtree("dealt")


def fill_in(rows):
    rank = 0
    for number, row in enumerate(rows):
        if row["question"].startswith("Case "):
            rank = 0
        elif row["question"] == "rank":
            row["rating"] = rank = rank + 1
        elif row["code"]:
            choices = "12345" if row["allowed"] == "1 to 5" else row["allowed"].split(" / ")
            row["rating"] = choices[number % len(choices)]


def make_cut_cases():
    with chdir(".."):
        options = (
            "--day",
            35,
            "--domain",
            "finance",
            "product",
            "marketing",
            "business",
            "--futures",
            8,
            "--horizon",
            28,
            "--workers",
            1,
        )
        ceosim("cases", "cut", "standard", *options, "--out", "cut_cases/cases.jsonl")


def make_tuned():
    Path("mine.py").write_text(AGENT)
    search = ("--param", "price=5:20", "--trials", 3, "--seeds", 1, "--held-out", "2-3", "--days", 35)
    ceosim("tune", "--agent", "mine.py:steady", *search)


def make_what_if():
    with chdir(".."):
        result = ceosim("whatif", "standard", "--day", 21, "--do", "set_prices(A=19)", "--futures", 3, "--workers", 1)
    Path("whatif.json").write_text(json.dumps(result))


def observe_session(folder):
    with operating_in(folder):
        return {"session": observing.session(folder), "routes": sorted(surface.routes())}


def make_other_files():
    for make in (
        *(make_sweep, make_ladder, make_contest, make_session, make_kit),
        *(make_review, make_cut_cases, make_tuned, make_what_if),
    ):
        Path(name := make.__name__.removeprefix("make_")).mkdir()
        with chdir(name):
            make()
        pack(name)
    for name in ("sweep", "ladder", "contest", "review", "cut_cases", "tuned"):
        record(name, in_a_copy(name, getattr(observing, name), "standard"))
    record("session", in_a_copy("session", observe_session))


def make_surface():
    """Each tool is called as its manual's example has it, but for those that run code or need an earlier call."""
    with Simulation.create() as sim:
        manuals = sim.call("get_tool_documentation")["tools"]
    left_out = ("python_exec", "run_script", "delete_script", "remove_daily_calculation", "get_tool_documentation")
    record("tool-calls", [manual["example_call"] for tool, manual in manuals.items() if tool not in left_out])
    observed = {}
    for name, part in surface.PARTS.items():
        with TemporaryDirectory() as folder:
            observed[name] = sorted(part(Path(folder)))
    record("surface", observed)


def main():
    release_folder()
    with TemporaryDirectory() as folder, chdir(folder):
        make_runs()
        make_other_files()
        make_surface()


if __name__ == "__main__":
    main()
