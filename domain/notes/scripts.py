"""The player's own code. The game keeps it and hands it back; only the player's side ever runs it."""

from typing import Annotated, Literal

from msgspec import Meta, field

from ceosim.domain.command import Action, Data, Decision, Past, Reader
from ceosim.domain.play import Event
from ceosim.domain.state.world import World
from ceosim.engine.errors import Refused, unknown_name

MAX_KEPT = 200  # of each kind
CODE_RUNNERS = ("python_exec", "run_script")  # their result is code for the caller to run

CodeKind = Literal["script", "calculation"]
Name = Annotated[str, Meta(max_length=200)]  # the fields are `name_`, since `name()` is the tool's own
Code = Annotated[str, Meta(max_length=250_000)]


class CodeKept(Event):
    """A script or calculation of the player's was kept, replaced or dropped."""

    kind: CodeKind
    name: str
    code: str | None  # None drops it

    def apply(self, world: World) -> None:
        kept = world.player_code.setdefault(self.kind, {})
        if self.code is None:
            kept.pop(self.name, None)
        else:
            kept[self.name] = self.code


class PythonExec(Reader):
    """Run Python in which `nm` (novamind_api) and `query` are defined, for up to 300 seconds.

    It runs on your side, in a process of its own, and returns `{stdout, stderr, exit_code, timed_out}`.
    """

    module = "scripts"
    example = {"code": "print(query('SELECT COUNT(*) AS n FROM customers')['rows'])"}

    code: Code

    def read(self, world: World, past: Past) -> Data:
        return _to_run(self.code)


class RegisterScript(Action):
    """Keep Python code under a name for `run_script`, in place of any script that had the name."""

    module = "scripts"
    example = {"name": "cash", "code": "print(nm.vars.cash)"}

    name_: Name = field(name="name")
    code: Code

    def decide(self, world: World) -> Decision:
        return _keep(world, "script", self.name_, self.code)


class RunScript(Reader):
    """Run a kept script, as `python_exec` runs code."""

    module = "scripts"
    example = {"name": "cash"}

    name_: Name = field(name="name")

    def read(self, world: World, past: Past) -> Data:
        return _to_run(_find(world, "script", self.name_))


class ListScripts(Reader):
    """List the kept scripts, each with its name and its size in characters."""

    module = "scripts"

    def read(self, world: World, past: Past) -> Data:
        return {"scripts": _listing(world, "script")}


class DeleteScript(Action):
    """Drop a kept script."""

    module = "scripts"
    example = {"name": "cash"}

    name_: Name = field(name="name")

    def decide(self, world: World) -> Decision:
        return _drop(world, "script", self.name_)


class RegisterDailyCalculation(Action):
    """Keep Python code that runs on your side after every step, as `python_exec` runs code, for up to 30 seconds.

    The first 500 characters that it prints join the dashboard. It replaces any calculation that had the name.
    """

    module = "scripts"
    example = {"name": "cash", "code": "print(nm.vars.cash)"}

    name_: Name = field(name="name")
    code: Code

    def decide(self, world: World) -> Decision:
        return _keep(world, "calculation", self.name_, self.code)


class ListDailyCalculations(Reader):
    """List the kept calculations, each with its name and its size in characters."""

    module = "scripts"

    def read(self, world: World, past: Past) -> Data:
        return {"calculations": _listing(world, "calculation")}


class RemoveDailyCalculation(Action):
    """Drop a kept calculation."""

    module = "scripts"
    example = {"name": "cash"}

    name_: Name = field(name="name")

    def decide(self, world: World) -> Decision:
        return _drop(world, "calculation", self.name_)


def kept_code(world: World, kind: CodeKind) -> dict[str, str]:
    """A copy of the player's code of one kind, by name."""
    return dict(world.player_code.get(kind, {}))


def _to_run(code: str) -> Data:
    return {"code": code, "note": "The game runs no code. novamind_api and novamind-operation run this on your side."}


def _keep(world: World, kind: CodeKind, name: str, code: str) -> Decision:
    if not name.strip():
        raise Refused("name is blank.").of_kind("bad_value")
    if len(kept_code(world, kind).keys() | {name}) > MAX_KEPT:
        raise Refused(f"the limit is {MAX_KEPT} {kind}s. Drop one first.")
    return Decision({"name": name, "registered": True}, [CodeKept(kind, name, code)])


def _drop(world: World, kind: CodeKind, name: str) -> Decision:
    _find(world, kind, name)
    return Decision({"removed": name}, [CodeKept(kind, name, None)])


def _find(world: World, kind: CodeKind, name: str) -> str:
    if name not in (kept := kept_code(world, kind)):
        raise unknown_name(kind, name, kept)
    return kept[name]


def _listing(world: World, kind: CodeKind) -> list[Data]:
    return [{"name": name, "size": len(code)} for name, code in kept_code(world, kind).items()]
