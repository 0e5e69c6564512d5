"""Trajectories as files for training: conversations in JSON Lines, and rows in Parquet. Both are written as they come.

Text that is absent is empty, never null, and arguments are JSON text. Loaders guess a column's type from its first
rows, and would merge the arguments of all tools into one record.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import msgspec

from ceosim.domain.command import Data
from ceosim.domain.validation import valid_unicode
from ceosim.engine.errors import Refused
from ceosim.engine.extras import needs_extra
from ceosim.replays.reading.listing import run_info
from ceosim.replays.run.history import History
from ceosim.replays.training.trajectory import DecisionDay, Handover, as_json, handover, trajectory

FILES = {"chat": "chat.jsonl", "trajectories": "trajectories.parquet"}

_CHARACTERS_IN_A_ROW_GROUP = 8_000_000


class Played(NamedTuple):
    """A run to be written, with the name of its folder and, if the log does not hold it, of its player."""

    history: History
    name: str
    player: str | None = None


class ChatForm(Protocol):
    """How a harness puts the game to a model."""

    def shorten(self, answer: str) -> str:
        """As much of a tool's answer as the model is shown."""

    def conversation(self, decided: DecisionDay, since: Handover) -> Data:
        """The `messages` and `tools` of a day."""


def write_datasets(runs: Iterable[Played], files: Mapping[str, Path], form: ChatForm) -> None:
    """Write a row for each decision day into the files of some parts. Each run is read once."""
    with ExitStack() as opened:
        table = opened.enter_context(_parquet(files["trajectories"])) if "trajectories" in files else None
        chat = opened.enter_context(files["chat"].open("wb")) if "chat" in files else None
        for played in runs:
            since = handover(played.history)
            of_the_run = _of_the_run(played, since)
            for decided in trajectory(played.history, since, form.shorten):
                facts = of_the_run | _of_the_day(decided)
                if table:
                    table(facts | _seen_and_done(decided))
                if chat and (conversation := form.conversation(decided, since)):
                    chat.write(msgspec.json.encode(conversation | facts) + b"\n")


def _of_the_run(played: Played, since: Handover) -> Data:
    return {
        "run": valid_unicode(played.name),  # as a folder's name need not be
        "player": played.player or run_info(played.history)["player"] or "",
        "rules": played.history.start.rules,
        "situation": since.situation or "",
    }


def _of_the_day(decided: DecisionDay) -> Data:
    return {
        "day": decided.day,
        "days": decided.days,
        "cash": decided.cash,
        "memo": "\n\n".join(decided.memos),
        "reward": decided.reward,
        "return": decided.return_,
        "outcome": decided.outcome or "",
    }


def _seen_and_done(decided: DecisionDay) -> Data:
    row: Data = {"observation": decided.observation, "memory": decided.memory, "queries": [], "actions": []}
    for place, made in enumerate(decided.exchanges):
        texts = {"tool": made.tool, "arguments": as_json(made.arguments), "answer": made.answer}
        row["queries" if made.reads_only else "actions"].append({"place": place, **texts, "refusal": made.refusal})
    return row


@contextmanager
def _parquet(file: Path) -> Iterator[Callable[[Data], None]]:
    """The function that adds a row to a new file."""
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise Refused(needs_extra("a Parquet file", "frames")) from None
    schema, rows, characters = _schema(pyarrow), list[Data](), 0

    def write_group() -> None:
        nonlocal characters
        if rows:
            writer.write_table(pyarrow.Table.from_pylist(rows, schema))
        rows.clear()
        characters = 0

    def add(row: Data) -> None:
        nonlocal characters
        rows.append(row)
        characters += len(msgspec.json.encode(row))
        if characters >= _CHARACTERS_IN_A_ROW_GROUP:
            write_group()

    with file.open("wb") as sink, pyarrow.parquet.ParquetWriter(sink, schema, compression="zstd") as writer:
        yield add
        write_group()


def _schema(pyarrow: Any) -> Any:
    text, whole, number = pyarrow.string(), pyarrow.int32(), pyarrow.float64()
    call = pyarrow.struct({"place": whole, **dict.fromkeys(("tool", "arguments", "answer", "refusal"), text)})
    return pyarrow.schema(
        {
            **dict.fromkeys(("run", "player", "rules", "situation"), text),
            **{"day": whole, "days": whole, "cash": number, "observation": text, "memory": text},
            **dict.fromkeys(("queries", "actions"), pyarrow.list_(call)),
            **{"memo": text, "reward": number, "return": number, "outcome": text},
        }
    )
