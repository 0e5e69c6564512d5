"""Starting, finishing and checking whole games."""

import traceback
from itertools import count
from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import Parameter

from ceosim.api.cli.bars import percent_bar
from ceosim.api.cli.options import AGENT_HELP, DEFAULT_GAME, Every, GameOptions, RunFolder, Seed
from ceosim.api.cli.output import JsonFlag, print_json, print_table, progress
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.scenario.building import dotted_figures, presets
from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused
from ceosim.replays.output.labels import counted
from ceosim.replays.reading.scoring.wording import OUTCOMES
from ceosim.replays.run.play import Agent, play
from ceosim.replays.run.run import Run
from ceosim.replays.run.summary import refusals, summarise
from ceosim.replays.run.verify import Difference

_REFUSALS_SHOWN = 3


def run(
    *,
    agent: Annotated[str, Parameter(help=AGENT_HELP)] = "baseline",
    seed: Seed = 42,
    game: GameOptions = DEFAULT_GAME,
    every: Every = WEEK_DAYS,
    out: Annotated[Path | None, Parameter(help="A new folder for the run; by default one under runs/.")] = None,
    json: JsonFlag = False,
) -> None:
    from ceosim.replays.agents.loading import agent_name, load_agent, scenario_wishes  # which `new` can do without

    player = load_agent(agent, seed)
    figures = game.build(scenario_wishes(player))
    whole_number("every", every, 1)
    with Run.create(figures, seed, out or _unused_folder(agent, seed)) as played:
        played.name_player(agent_name(agent))
        _play(played, player, every)
        _show(played, json)


def new(folder: RunFolder, /, *, seed: Seed = 42, game: GameOptions = DEFAULT_GAME, json: JsonFlag = False) -> None:
    with Run.create(game.build(), seed, folder) as created:
        _show(created, json)


def resume(
    folder: RunFolder,
    /,
    *,
    agent: Annotated[str | None, Parameter(help=AGENT_HELP)] = None,
    every: Every = WEEK_DAYS,
    json: JsonFlag = False,
) -> None:
    from ceosim.replays.agents.loading import agent_name, load_agent

    with Run.open(folder) as opened:
        player = load_agent(agent, opened.world.seed) if agent else None
        opened.resume()
        if agent and player:
            opened.name_player(agent_name(agent))
            _play(opened, player, every)
        _show(opened, json)


def replay(folder: RunFolder, /, *, json: JsonFlag = False) -> int:
    from ceosim.api.runs import verify

    with percent_bar("Replaying") as show:
        found = verify(folder, on_progress=show)
    if json:
        print_json(found)
    if difference := found["difference"]:
        raise Refused(f"{folder} does not replay. The first difference is on {Difference(**difference)}")
    if not json:
        print(f"Rebuilt and verified {counted(found['day'], 'day')}. Digest {found['digest']}")
    return 0


def scenario(
    prefix: Annotated[str, Parameter(help="Show only the figures whose key begins with this.")] = "",
    /,
    *,
    game: GameOptions = DEFAULT_GAME,
    json: JsonFlag = False,
) -> None:
    """The figures are printed as a TOML file that --scenario reads."""
    figures = dotted_figures(game.build(), prefix)
    if json:
        print_json({"presets": list(presets()), "figures": figures})
        return
    print(f"# Presets: {', '.join(presets())}")
    for key, value in figures.items():
        print(f"{key} = {msgspec.json.encode(value).decode()}")


def _play(played: Run, agent: Agent, every: int) -> None:
    with progress("Playing", played.world.scenario.days) as show:
        try:
            play(played, agent, every=every, on_day=show)
        except Exception as error:
            cause = str(error) if isinstance(error, Refused) else _located(error)
            raise Refused(f"play stopped on day {played.day}, and is saved in {played.folder}: {cause}") from error


def _located(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({frame.filename}, line {frame.lineno})"


def _unused_folder(agent: str, seed: int) -> Path:
    name = f"{Path(agent.rpartition(':')[2]).stem}-{seed}"
    folders = (Path("runs", name if number == 1 else f"{name}-{number}") for number in count(1))
    return next(folder for folder in folders if not folder.exists())


def _show(shown: Run, json: bool) -> None:
    summary, refused = summarise(shown), refusals(shown)
    if json:
        print_json(summary | {"refused_commands": len(refused)})
        return
    rows = [
        ("Rules", summary["rules"]),
        ("Day", f"{summary['day']} ({OUTCOMES[summary['outcome']]})"),
        ("Cash", f"${summary['cash']:,.2f}"),
        ("Monthly revenue", f"${summary['mrr']:,.2f}"),
        ("Individuals", f"{summary['individual_subscribers']:,}"),
        ("Enterprises", f"{summary['enterprise_accounts']:,} with {summary['enterprise_seats']:,} seats"),
        ("Digest", summary["digest"]),
        *(("Refused", f"day {item['day']}, {item['tool']}: {item['cause']}") for item in refused[:_REFUSALS_SHOWN]),
    ]
    if len(refused) > _REFUSALS_SHOWN:
        rows.append(("Refused", f"{len(refused) - _REFUSALS_SHOWN} more"))
    print_table(("Run", summary["run"]), rows)
