"""Agents by name: the built-in ones, plan files, and users' own code."""

import importlib.util
import sys
from collections.abc import Callable
from os import PathLike
from pathlib import Path

import xxhash

from ceosim.domain.command import Data
from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.agents.baseline import baseline
from ceosim.replays.agents.erratic import Erratic
from ceosim.replays.agents.plan import PlanAgent, plan_of
from ceosim.replays.agents.recipes import ParameterFile, Recipe
from ceosim.replays.agents.strong import Strong
from ceosim.replays.input.data_files import read_data
from ceosim.replays.run.play import Agent
from ceosim.replays.run.player import Player


def idle(player: Player) -> None:
    """Does nothing."""


# Each makes a fresh agent for the game of a seed.
BUILT_IN: dict[str, Callable[[int], Agent]] = {
    "idle": lambda _: idle,
    "random": Erratic,
    "baseline": lambda _: baseline,
    "strong": lambda _: Strong(),
}


def load_agent(name: str, seed: int) -> Agent:
    """A fresh agent from a built-in name, a `.json` or `.toml` plan or parameter file, or `file.py:name`."""
    if name.lower() in BUILT_IN:
        return BUILT_IN[name.lower()](seed)
    if not _is_data_file(name):
        return find_recipe(name).make({})
    content = read_data(path := Path(name))
    if {"agent", "parameters"}.isdisjoint(map(str.lower, content)):
        return PlanAgent(plan_of(content, path))
    tuned = ParameterFile.of(content, path)
    return find_recipe(tuned.agent.strip(), path.parent).make(tuned.parameters)


def agent_name(agent: Agent | str | PathLike[str]) -> str:
    """What to call an agent in a list of runs: its own name, or that of its file."""
    return str(getattr(agent, "__name__", type(agent).__name__)) if callable(agent) else Path(agent).name


def find_recipe(name: str, folder: Path = Path()) -> Recipe:
    """An agent that can be given parameters. A relative path starts from the folder."""
    if name.lower() == "strong":
        return Recipe("strong", Strong)
    if name.lower() in BUILT_IN or _is_data_file(name):
        raise Refused(f"{name} takes no parameters. Only strong and agents given as file.py:name do.")
    file, _, attribute = name.rpartition(":")
    if file.endswith(".py"):
        return _users_recipe(folder / file, attribute)
    if name.endswith(".py"):
        raise Refused(f"name the agent in the file too, as in {name}:my_agent.")
    raise Refused(f"{unknown_name('agent', name, BUILT_IN)} Or give a plan (.json, .toml), or file.py:name.")


def scenario_wishes(agent: Agent) -> Data:
    """The horizon and cash that a plan was written for."""
    return agent.plan.scenario_changes() if isinstance(agent, PlanAgent) else {}


def _is_data_file(name: str) -> bool:
    return Path(name).suffix.lower() in (".json", ".toml")


def _users_recipe(file: Path, attribute: str) -> Recipe:
    if not file.is_file():
        raise Refused(f"there is no agent file {file}.")
    module_name = f"ceosim_agent_{xxhash.xxh32_hexdigest(bytes(file.resolve()))}"
    spec = importlib.util.spec_from_file_location(module_name, file)
    assert spec and spec.loader
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    if (folder := str(file.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # so that it can import the files beside it
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise Refused(f"the agent file {file} failed to load: {type(error).__name__}: {error}") from error
    callables = {name: value for name, value in vars(module).items() if callable(value) and not name.startswith("__")}
    if attribute not in callables:
        raise unknown_name(f"agent in {file}", attribute, callables)
    return Recipe(attribute, callables[attribute])
