"""What the leaderboard's R&D draws are worth to `strong`, as it is, and if it knows of the one-day tier 7 project."""

import argparse
from functools import partial
from statistics import fmean, stdev

from ceosim.api import Player, Simulation
from ceosim.replays.agents.strong import Strong
from ceosim.replays.evaluation.tuning.scaling import scale_market
from ceosim.replays.input.data_files import load_scenario
from ceosim.replays.run.run import Run

TIER = 7


def buying_early(agent: Strong, bought_on: list[int], player: Player) -> int:
    """Plays as the agent does, but first buys the project, once it has twice its cost."""
    if not bought_on and player.cash >= 2 * player.research.list_research_projects()["tiers"][TIER - 1]["cost"]:
        player.research.start_research_project(TIER)
        bought_on.append(player.day)
    return agent(player)


def final_cash(preset: str | None, buys_early: bool, seed: int, scale: float) -> float:
    """In dollars of a market of full size."""
    with Simulation(Run.create(scale_market(load_scenario("2026-11", preset), scale), seed)) as game:
        game.play(partial(buying_early, Strong(), []) if buys_early else Strong())
        return max(0, game.cash) / scale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=6, help="so many, from 1001")
    parser.add_argument("--scale", type=float, default=0.02, help="of the market")
    options = parser.parse_args()
    seeds, usual = range(1001, 1001 + options.seeds), []
    for preset, buys_early in ((None, False), ("board", False), (None, True), ("board", True)):
        cash = [final_cash(preset, buys_early, seed, options.scale) / 1e6 for seed in seeds]
        usual = usual or cash
        gains = [now - before for now, before in zip(cash, usual, strict=True)]
        name = f"{preset or 'ordinary'} draws, tier {TIER} {'early' if buys_early else 'as usual'}"
        error = stdev(gains) / len(gains) ** 0.5
        print(
            f"{name}: mean ${fmean(cash):,.0f}M, gain ${fmean(gains):+,.0f}M, standard error ${error:,.0f}M", flush=True
        )


if __name__ == "__main__":
    main()
