"""An agent as a sweep knows it: a name, and enough to load it on any machine."""

import os
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self, cast

import xxhash

from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.agents import loading as agents
from ceosim.replays.agents.recipes import Recipe
from ceosim.replays.evaluation.jobs.packing import Packed
from ceosim.replays.evaluation.results.result import fingerprint_of_hashes
from ceosim.replays.evaluation.sweeps import grids
from ceosim.replays.run.play import Agent

AgentSource = str | os.PathLike[str] | Callable[..., Any]
Agents = AgentSource | Iterable[AgentSource] | Mapping[str, AgentSource]

# Stands for the code of the built-in agents. They play a released rule set the same way for ever, however their code is
# rearranged, so the rows of every release can stand in one file.
_BUILT_IN_EDITION = bytes.fromhex("5ddb47d7f2a7d65d")


@dataclass(frozen=True)
class Entrant:
    """One agent of a sweep: a built-in one, the contents of a user's file, or a user's callable."""

    name: str
    every: int  # days between decisions
    built_in: str = ""
    file: Path | None = None
    content: bytes = b""
    attribute: str = ""  # of a Python file
    packed: Packed | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)  # its place in the grid

    @classmethod
    def parse(cls, argument: str, every: int) -> Self:
        """What `load_agent` takes, with `NAME=` before it if it is to go by another name. No user's code is run."""
        name, equals, source = argument.partition("=")
        if not equals or Path(argument).is_file() or Path(argument.rpartition(":")[0]).is_file():
            name, source = "", argument
        return cls.of(source, every, name)

    @classmethod
    def of(cls, source: AgentSource, every: int, name: str = "") -> Self:
        """A callable, or what `load_agent` takes."""
        if callable(source):
            packed = Packed.of(source)
            return cls(tidy(name or packed.name), every, packed=packed)
        if not isinstance(source, str | os.PathLike):
            raise Refused(f"an agent is a function, a class, a built-in agent's name or a file, not {source!r:.60}.")
        source = os.fspath(source)
        file, _, attribute = source.rpartition(":")
        if file.endswith(".py") and Path(file).is_file():
            path = Path(file).resolve()
            return cls(tidy(name or f"{path.stem}:{attribute}"), every, "", path, path.read_bytes(), attribute)
        agents.load_agent(source, 0)  # refuses all but a built-in agent or a sound plan
        if source.lower() in agents.BUILT_IN:
            return cls(tidy(name or source.lower()), every, source.lower())
        return cls(tidy(name or Path(source).stem), every, "", Path(source).resolve(), Path(source).read_bytes())

    @property
    def id(self) -> str:
        """What a results file knows the agent by. It changes whenever the agent may play differently."""
        edition = xxhash.xxh3_64_digest(self.content) if self.file else _BUILT_IN_EDITION
        usage = ":".join([self.built_in, self.attribute, str(self.every), *sorted(grids.assignments(self.parameters))])
        return fingerprint_of_hashes(
            self.packed.edition if self.packed else edition, xxhash.xxh3_64_digest(usage.encode())
        )

    @property
    def may_fail_to_load(self) -> bool:
        return bool(self.attribute or self.packed or self.parameters)

    @contextmanager
    def loaded(self, seed: int) -> Iterator[Agent]:
        """A fresh agent, which remembers no other game."""
        if self.may_fail_to_load:
            with self.recipe() as recipe:
                yield recipe.make(self.parameters)
        else:
            with self._source() as source:
                yield agents.load_agent(source, seed)

    @contextmanager
    def recipe(self) -> Iterator[Recipe]:
        """The definition of an agent that can be given parameters."""
        if self.packed:
            yield Recipe(self.packed.name, self.packed.unpacked())
        else:
            with self._source() as source:
                yield agents.find_recipe(source)

    @contextmanager
    def _source(self) -> Iterator[str]:
        """A name or a file; or a copy of the file, if it has changed since the sweep began or is on another machine."""
        if not self.file:
            yield self.built_in
            return
        with TemporaryDirectory() as spare, _imports_from(self.file.parent):
            file = self.file
            if not file.is_file() or file.read_bytes() != self.content:
                file = Path(spare, file.name)
                file.write_bytes(self.content)
            yield f"{file}:{self.attribute}" if file.suffix == ".py" else str(file)


def entrants_of(given: Agents, every: int) -> list[Entrant]:
    """One agent, several, or a mapping that names them. Callables of one name, such as lambdas, are numbered."""
    if isinstance(given, Mapping):
        return [Entrant.of(source, every, tidy(str(name))) for name, source in given.items()]
    entrants, uses = [], Counter[str]()
    is_one = isinstance(given, str) or callable(given) or not isinstance(given, Iterable)
    for source in [given] if is_one else cast(Iterable[Any], given):
        entrant = Entrant.parse(source, every) if isinstance(source, str) else Entrant.of(cast(Any, source), every)
        uses[entrant.name] += 1
        is_numbered = entrant.packed and uses[entrant.name] > 1
        entrants.append(replace(entrant, name=f"{entrant.name} {uses[entrant.name]}") if is_numbered else entrant)
    return entrants


def with_parameters(entrants: Sequence[Entrant], grid: grids.Grid) -> list[Entrant]:
    """Each agent at every combination of those of the grid's parameters that it has."""
    varied, known = [], set[str]()
    for entrant in entrants:
        own: dict[str, list[Any]] = {}
        if grid and (entrant.packed or entrant.attribute or entrant.built_in == "strong"):
            with entrant.recipe() as recipe:
                known.update(defaults := recipe.defaults)
                own = {name: values for name, values in grid.items() if name in defaults}
                for name, values in own.items():
                    for value in values:
                        recipe.check({name: value})
        varied += [
            replace(entrant, name=tidy(" ".join([entrant.name, *grids.assignments(point)])), parameters=point)
            for point in grids.points(own)
        ]
    if unknown := [name for name in grid if name not in known]:
        if not known:
            raise Refused(f"none of the agents has parameters, so {unknown[0]} cannot be set.")
        raise unknown_name("parameter", unknown[0], sorted(known))
    return varied


def tidy(name: str) -> str:
    """A name on one line, as it will be read back from a results file."""
    if tidied := unicodedata.normalize("NFC", " ".join(name.encode(errors="replace").decode().split())):
        return tidied
    raise Refused("a name cannot be blank.")


@contextmanager
def _imports_from(folder: Path) -> Iterator[None]:
    """The modules beside an agent are forgotten after its game: the next agent may have others of the same names."""
    path, known = sys.path.copy(), set(sys.modules)
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path[:] = path
        for name in sys.modules.keys() - known:
            file, top = getattr(sys.modules[name], "__file__", None), folder / name.partition(".")[0]
            if file and (Path(file) == top.with_suffix(".py") or Path(file).is_relative_to(top)):
                del sys.modules[name]
