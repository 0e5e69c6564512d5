"""The harnesses without a shell, `tools` and `brief`. Episodes and the text environment both play through this."""

from functools import lru_cache

from ceosim.api.direct_tools import DirectTools, ToolSpec, object_schema, tool_specs
from ceosim.api.episodes.brief import brief_specs
from ceosim.api.episodes.memory import MEMORY_FILE, RememberingGame
from ceosim.api.episodes.settings import Allowances, Settings
from ceosim.domain.command import Data, require_among
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.notes.episode import WRITE_MEMORY
from ceosim.domain.notes.journal import NextDay, NextWeek
from ceosim.domain.scenario import Scenario
from ceosim.domain.validation import plain_data, valid_unicode
from ceosim.engine.errors import Refused
from ceosim.replays.run.retries import STEP_TOOLS

_CUT = "\n[Cut short at {limit:,} of {size:,} bytes. Ask for less at a time.]"


@lru_cache(maxsize=16)
def harness_specs(scenario: Scenario, harness: str) -> tuple[ToolSpec, ...]:
    """The tools that a model is shown under `tools` or `brief`. Their schemas are shared, so change only a copy."""
    characters = Settings(harness).allowances.memory_characters
    purpose = f"Replace all of {MEMORY_FILE}, your only notes from week to week. At most {characters:,} characters."
    specs = brief_specs(tool_specs(scenario)) if harness == "brief" else tool_specs(scenario)
    return (*specs, ToolSpec(WRITE_MEMORY, purpose, object_schema({"content": "string"})))


class DirectHarness:
    """The game's tools and the model's memory, called by name. With a `last_day`, no step plays past it."""

    def __init__(self, game: RememberingGame, name: str, allowances: Allowances, last_day: int | None = None) -> None:
        self._game, self._name, self._allowances = game, name, allowances
        self._tools = DirectTools(game, query_seconds=allowances.query_seconds)
        with game.locked() as run:
            self.specs = list(harness_specs(run.world.scenario, name))
            self._last_day = None if last_day == run.world.scenario.days else last_day

    def call(self, name: str, arguments: Data) -> str:
        """A tool's answer, cut to the allowance unless it is the dashboard. Raises `Refused`."""
        require_among("tool", [name], [spec.name for spec in self.specs])
        if name == WRITE_MEMORY:
            return self._write_memory(arguments)
        if name in STEP_TOOLS:
            return self._tools.call(*self._step(name, self._tools.unquoted(name, arguments)))
        try:
            return self._cut(self._tools.call(name, arguments))
        except Refused as refusal:  # the refusal of a batch can quote every item
            raise Refused(self._cut(str(refusal))) from None

    def _write_memory(self, arguments: Data) -> str:
        require_among(f"argument of {WRITE_MEMORY}", arguments, ["content"])
        text, limit = arguments.get("content"), self._allowances.memory_characters
        if not isinstance(text, str):
            raise Refused(f"{WRITE_MEMORY} needs `content`, as text.")
        if len(text) > limit:
            raise Refused(f"that has {len(text):,} characters, and the limit is {limit:,}.")
        self._game.remember(valid_unicode(text))
        return "Saved."

    def _step(self, name: str, arguments: Data) -> tuple[str, Data]:
        """The call that is made for a request to play on. `brief` lets a week end without reasons or forecasts."""
        if self._name == "brief" and name == NextWeek.name() and arguments.keys() <= {"rationale"}:
            rationale = arguments.get("rationale")
            if rationale is None or isinstance(rationale, str):  # any other is refused, under the name that was called
                name, arguments = NextDay.name(), {"days": WEEK_DAYS} | (arguments if (rationale or "").strip() else {})
        if self._last_day is None:
            return name, arguments
        with self._game.locked() as run:
            try:
                step = (NextWeek if name == NextWeek.name() else NextDay).parse(plain_data(arguments))
                step.decide(run.world)
            except Refused:
                return name, arguments  # for the game to refuse, and to log
            days, days_left = step.days if isinstance(step, NextDay) else WEEK_DAYS, self._last_day - run.day
        return (name, arguments) if days <= days_left else (NextDay.name(), arguments | {"days": days_left})

    def _cut(self, answer: str) -> str:
        return shortened(answer, self._allowances.answer_bytes)


def shortened(answer: str, limit: int) -> str:
    """An answer within a limit of bytes. One that had to be cut says so."""
    encoded = answer.encode(errors="replace")
    if len(encoded) <= limit:
        return answer
    notice = _CUT.format(limit=limit, size=len(encoded))
    return encoded[: limit - len(notice)].decode(errors="ignore") + notice
