"""Save a small run in today's log format, beside the tables that it must give for ever.

Run this once for each new format version: `python tests/release/make_format.py`. A released format's files never
change.
"""

import argparse
import json
import lzma
import tempfile
from pathlib import Path

from ceosim.domain.catalog import EVENTS
from ceosim.domain.notes import episode, queries
from ceosim.domain.notes.journal import AnswerSaved, NextWeek
from ceosim.domain.scenario.building import build_scenario
from ceosim.domain.views.tables.projectors import PROJECTORS
from ceosim.engine.store.disk_log import FORMAT_VERSION, LOG_FILE
from ceosim.engine.store.log import Kind
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.change import Change

# Everything that takes months is hurried.
FIGURES = {
    "days": 48,
    "cash": 20_000_000,
    "start.quality": 0.5,
    "drift.grace_days": 0,
    "groups.E1.reply_delay": [1, 0.2],
    "groups.E1.turn_limit": [3, 0.1],
    "research.days_min": 5,
    "research.tiers.1.days": [6, 1],
    "discovery.chance": 0.6,
    "economy.reading_period_days": 10,
    "economy.publication_delay_days": 5,
    "competitor.first_day": 5,
    "competitor.quiet_final_days": 0,
    "surges.daily_chance": 0.1,
    "surges.lead_factor": [1.1, 1.2],
}
OPENING = [
    ("set_prices", {"A": 12, "B": 25, "C": 55}),
    ("set_model_tiers", {"A": 3, "B": 4, "C": 5}),
    ("set_usage_quotas", {"A": 90, "B": 20_000, "C": 200_000}),
    ("set_daily_spend", {"operations": 15, "development": 20_000}),
    ("set_capacity_tier", {"tier": 4}),
    ("set_targeted_dev_spend", {"S1": 9000, "E1": 60_000}),
    ("set_targeted_ad_spend", {"content_marketing": {"S1": 10}, "linkedin": {"E1": 20_000}}),
    ("set_ads_strength", {"by_group": {"S1": 0.05}}),
    ("set_lead_promotion", {"global_promotion": 2}),
    ("set_promotion", {"by_group": {"S1": 1.5}}),
    ("start_research_project", {"tier": 1}),
    ("research_group", {"group_id": "S1"}),
    *[("research_market", {})] * 4,
    ("post_social_media", {"content": "Hello, <b>world</b> of café owners."}),
    ("register_script", {"name": "cash", "code": "print(nm.vars.cash)"}),
    ("next_week", NextWeek.example),
]
NOTES = [
    episode.EpisodeStarted("a model", "a harness", False, 0.0),
    episode.TurnTaken(10, 2),
    episode.MemorySaved("Prices are low."),
    episode.EpisodeEnded("incomplete", 1.0),
    episode.HandedOver(),
    episode.GameAbandoned(),
    queries.QueryAsked("SELECT 1"),
    AnswerSaved("1", "get_settings", "0", {}),
]


def play(folder):
    parent = Run.create(build_scenario("original", FIGURES), 5)
    for tool, arguments in OPENING:
        parent.call(tool, arguments)
    run = parent.branch(folder=folder, luck=1)
    run.record(Kind.CHANGE, Change(figures={"leads.cost": 1}, shocks={31: 1}).world_events(run.world))
    run.record(Kind.NOTE, NOTES)
    advertising = run.call("get_settings", {})["targeted_ad_spend"]
    run.call("set_prices", {"A": 500, "B": 500, "C": 500})
    run.call("set_targeted_ad_spend", {"social_media": {"S1": 3000}})
    run.step(1)  # with so many leads that their rows are stored transposed
    run.call(*OPENING[0])
    run.call("set_targeted_ad_spend", advertising)
    while not run.outcome:
        for thread in run.call("list_negotiations", {})["negotiations"]:
            customer_id, lot = thread["customer_id"], thread["thread_id"] % 5
            if thread["turn"] == "agent" and lot == 1:
                run.call("reject_enterprise_deal", {"deals": [customer_id]})
            elif thread["turn"] == "agent" and lot:
                run.call(
                    "send_enterprise_deal", {"deals": [[customer_id, [["B", 400 if lot == 2 or run.day > 31 else 9]]]]}
                )
        run.step(3)
    return run


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replace", action="store_true", help="only while this format has not been released")
    log_file, tables_file = (
        Path(__file__).with_name("fixtures") / f"format-{FORMAT_VERSION}.{kind}.xz" for kind in ("sqlite", "json")
    )
    if not parser.parse_args().replace and log_file.exists():
        raise SystemExit(f"{log_file} exists already.")
    with tempfile.TemporaryDirectory() as folder:
        with play(Path(folder)) as run:
            tables = {each.table: run.query(f"SELECT * FROM {each.table}") for each in PROJECTORS}
            kinds = {type(event) for _, event in run.history.events()}
        missing = [kind.__name__ for kind in EVENTS if kind not in kinds]
        missing += [name for name, table in tables.items() if not table["rows"] or table.get("truncated")]
        if missing:
            raise SystemExit(f"Change the game so that it has some, but not too many, of: {', '.join(missing)}")
        log_file.write_bytes(lzma.compress(Path(folder, LOG_FILE).read_bytes()))
    expected = {"events": sorted(kind.__name__ for kind in kinds), "tables": {n: t["rows"] for n, t in tables.items()}}
    tables_file.write_bytes(lzma.compress(json.dumps(expected).encode()))


if __name__ == "__main__":
    main()
