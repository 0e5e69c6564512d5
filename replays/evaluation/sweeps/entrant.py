"""An agent as a sweep knows it: a name, and enough to load it on any machine."""

import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import xxhash

from ceosim.engine.errors import Refused
from ceosim.replays.agents import loading as agents
from ceosim.replays.evaluation.results.result import fingerprint_of_hashes
from ceosim.replays.run.play import Agent

# Stands for the code of the built-in agents. They play a released rule set the same way for ever, however their code is
# rearranged, so the rows of every release can stand in one file.
_BUILT_IN_EDITION = bytes.fromhex("5ddb47d7f2a7d65d")


@dataclass(frozen=True)
class Entrant:
    """One agent of a sweep: a built-in one, or the contents of a user's file."""

    name: str
    every: int  # days between decisions
    built_in: str = ""
    file: Path | None = None
    content: bytes = b""
    attribute: str = ""  # of a Python file

    @classmethod
    def parse(cls, argument: str, every: int) -> Self:
        """What `load_agent` takes, with `NAME=` before it if it is to go by another name. No user's code is run."""
        name, equals, source = argument.partition("=")
        if not equals or Path(argument).is_file() or Path(argument.rpartition(":")[0]).is_file():
            name, source = "", argument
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
        usage = f"{self.built_in}:{self.attribute}:{self.every}".encode()
        return fingerprint_of_hashes(edition, xxhash.xxh3_64_digest(usage))

    @contextmanager
    def loaded(self, seed: int) -> Iterator[Agent]:
        """From its file; or from a copy, if that has changed since the sweep began or is on another machine."""
        if not self.file:
            yield agents.load_agent(self.built_in, seed)
            return
        with TemporaryDirectory() as spare, _imports_from(self.file.parent):
            file = self.file
            if not file.is_file() or file.read_bytes() != self.content:
                file = Path(spare, file.name)
                file.write_bytes(self.content)
            yield agents.load_agent(f"{file}:{self.attribute}" if file.suffix == ".py" else str(file), seed)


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
