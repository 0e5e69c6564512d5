"""Tools. Each is defined once, as a struct of its arguments with its documentation and its decision."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Protocol, Self

import msgspec
from msgspec import Meta

from ceosim.domain.names import MAX_DOLLARS
from ceosim.domain.play import Event
from ceosim.domain.state.world import World
from ceosim.domain.validation import reworded
from ceosim.engine.errors import Refused, unknown_name

Data = dict[str, Any]
Dollars = Annotated[float, Meta(ge=0, le=MAX_DOLLARS)]


class Decision(msgspec.Struct, frozen=True):
    """What an action comes to: the result for the player, and the events to apply."""

    result: Data
    events: Sequence[Event] = ()


class Command(msgspec.Struct, tag_field="tool", tag=lambda name: re.sub(r"\B([A-Z])", r"_\1", name).lower()):
    """A call of a tool, with its arguments as fields.

    The class name gives the tool's name, and the docstring is the player's manual for it. A tool whose figures or rules
    depend on the scenario has its manual in `views/manuals/descriptions.py`, and its docstring is only Python's help.
    """

    module: ClassVar[str]  # of `novamind_api`, and of a `Simulation`
    example: ClassVar[Data] = {}

    @classmethod
    def name(cls) -> str:
        """The tool's name, as players call it."""
        return str(cls.__struct_config__.tag)

    @classmethod
    def bind(cls, positional: Sequence[Any], named: Mapping[str, Any]) -> Data:
        """Name the arguments that were given by position."""
        names = cls.__struct_encode_fields__
        if len(positional) > len(names):
            raise Refused(f"{cls.name()} takes at most {len(names)} arguments, got {len(positional)}.").of_kind(
                "bad_value"
            )
        if twice := [name for name in names[: len(positional)] if name in named]:
            raise Refused(f"{cls.name()} got {twice[0]} twice.").of_kind("bad_value")
        return {**dict(zip(names, positional, strict=False)), **named}

    @classmethod
    def parse(cls, arguments: Data) -> Self:
        """The call that these arguments make, or a refusal that names the wrong one."""
        arguments, known = cls.respelled(arguments), cls.__struct_encode_fields__
        for name in arguments:
            if not known:
                raise Refused(f"{cls.name()} takes no arguments, got {name[:80]!r}.").of_kind("invented_argument")
            if name not in known:
                raise unknown_name(f"argument of {cls.name()}", name, known).of_kind("invented_argument")
        try:
            return msgspec.convert(arguments, cls)
        except msgspec.ValidationError as error:
            cause, _, place = str(error).partition(" - at `$.")
            if not place:
                raise Refused(f"{cls.name()}: {reworded(cause.replace('Object missing', 'missing'))}.").of_kind(
                    "bad_value"
                ) from None
            name, _, inner = place.rstrip("`").partition("[")
            where = f"a value in {name}" if inner else name
            value = arguments.get(name)
            given = f" (given {value!r:.40})" if isinstance(value, int | float | str) else ""
            raise bad_value(name, f"{cls.name()}: {where}{given}: {reworded(cause)}.") from None

    @classmethod
    def respelled(cls, arguments: Data) -> Data:
        """Other accepted ways to give the arguments, brought to the usual one."""
        return arguments


class Action(Command):
    """A tool that may change the game, or add to its notes."""

    def decide(self, world: World) -> Decision:
        """Raise `Refused`, or say what happens. It changes nothing itself."""
        raise NotImplementedError


class Past(Protocol):
    """What a reader may ask of the log."""

    def events(self, kinds: frozenset[type[Event]], from_day: int = 0) -> Iterable[tuple[int, Any]]:
        """Each event of these kinds, oldest first, with its day."""

    def last_step(self) -> Sequence[Event]:
        """The events of the latest step, or at least those that the dashboard reads."""


class Reader(Command):
    """A free tool that also works after the game's end, and on a run opened read-only."""

    def read(self, world: World, past: Past) -> Data:
        """The answer for the player. It changes nothing."""
        raise NotImplementedError


def require_among(noun: str, names: Iterable[str], choices: Sequence[str], argument: str | None = None) -> None:
    """Refuse the first name that is not one of the choices."""
    for name in names:
        if name not in choices:
            raise unknown_name(noun, name, choices).about(argument)


def require_known_groups(world: World, names: Iterable[str], argument: str | None = None) -> None:
    """Refuse the first name that is not a discovered group."""
    require_among("or undiscovered group", names, world.known_groups(), argument)


def bad_value(argument: str, cause: str) -> Refused:
    """A refusal of the value that one argument was given."""
    return Refused(cause).of_kind("bad_value").about(argument)


def require_cash(world: World, cost_cents: int, purchase: str) -> None:
    """Refuse a purchase that costs more than the company has."""
    if world.business.cash_cents < cost_cents:
        raise Refused(f"{purchase} costs ${cost_cents / 100:,.2f}, and cash is ${world.cash:,.2f}.").of_kind("no_cash")


def tidy(number: float) -> int | float:
    """The number as an int if it is whole, so that the player sees 3 and not 3.0."""
    return int(number) if number == int(number) else number
