"""An agent with parameters: a class that takes them when it is made, or a function that takes them after the player."""

import inspect
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import msgspec

from ceosim.domain.command import Data
from ceosim.domain.validation import plain_data, reworded
from ceosim.engine.errors import Refused, unknown_name
from ceosim.engine.store.whole_files import check_output, write_whole
from ceosim.replays.input.data_files import read_data
from ceosim.replays.run.play import Agent


@dataclass(frozen=True)
class Recipe:
    """An agent's definition, from which agents with given parameters are made."""

    name: str
    definition: Callable[..., Any]

    @property
    def defaults(self) -> Data:
        """Only an argument with a default is a parameter."""
        try:
            arguments = inspect.signature(self.definition).parameters.values()
        except ValueError:  # some callables that are written in C have no signature
            return {}
        return {item.name: item.default for item in arguments if item.default is not item.empty}

    def check(self, parameters: Mapping[str, Any]) -> None:
        defaults = self.defaults
        for name, value in parameters.items():
            if not defaults:
                raise Refused(f"the agent {self.name} has no parameters.")
            if name not in defaults:
                raise unknown_name(f"parameter of {self.name}", name, defaults)
            if type(defaults[name]) in (int, float) and type(value) not in (int, float):
                raise Refused(f"the parameter {name} must be a number, not {value!r:.40}.")

    def make(self, parameters: Mapping[str, Any]) -> Agent:
        self.check(parameters)
        if not isinstance(self.definition, type):
            return partial(self.definition, **parameters) if parameters else self.definition
        try:
            agent: Agent = self.definition(**parameters)
        except Exception as error:
            raise Refused(f"the agent {self.name}() could not be made: {type(error).__name__}: {error}") from error
        return agent


class ParameterFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """What `ceosim tune` writes. A relative path in `agent` starts from the file's own folder."""

    version: Literal[1] = 1
    agent: str
    parameters: Data = {}
    unfinished: bool | msgspec.UnsetType = msgspec.UNSET  # the best so far of a search that did not reach its end

    @classmethod
    def of(cls, content: Data, path: Path) -> "ParameterFile":
        fields = {key.lower(): value for key, value in content.items()}
        try:
            return msgspec.convert(fields | {"version": plain_data(fields.get("version", 1))}, cls)
        except msgspec.ValidationError as error:
            raise Refused(f"parameter file {path}: {reworded(str(error).replace('$.', ''))}.") from None


def check_parameters_output(out: Path) -> None:
    """Refuse a place where a parameter file cannot be written. Only the file of an unfinished search is replaced."""
    if (out.exists() and not _is_unfinished(out)) or out.suffix.lower() != ".json" or not out.parent.is_dir():
        raise Refused(f"--out must be a .json file that does not exist yet, in a folder that does, not {out}.")
    check_output(out)


def _is_unfinished(file: Path) -> bool:
    try:
        return ParameterFile.of(read_data(file), file).unfinished is True
    except Refused:
        return False


def write_parameters(out: Path, agent: str, parameters: Data, *, unfinished: bool = False) -> None:
    """Write a parameter file. It names an agent's own file by a path relative to itself."""
    file, _, attribute = agent.rpartition(":")
    name = f"{os.path.relpath(Path(file).resolve(), out.resolve().parent)}:{attribute}" if file else agent
    content = msgspec.json.encode(
        ParameterFile(agent=name, parameters=parameters, unfinished=unfinished or msgspec.UNSET)
    )
    write_whole(out, msgspec.json.format(content) + b"\n")
