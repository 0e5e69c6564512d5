"""A model at play, from a start or a resume until the game ends or something stops it."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from anyio import to_thread
from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    Model,
    ModelOutput,
    ModelUsage,
    execute_tools,
)
from inspect_ai.tool import ToolCall, ToolDef, ToolError, ToolInfo, ToolParams
from inspect_ai.util import LimitExceededError, span

from ceosim.api.direct_tools import ToolSpec
from ceosim.api.episodes.harnesses import Harness, open_harness
from ceosim.api.episodes.memory import RememberingGame
from ceosim.api.episodes.prompts import NO_CALL, reason_to_skip, system_prompt, turns_warning, week_opening
from ceosim.api.episodes.settings import Allowances, Settings
from ceosim.api.episodes.strict_tools import from_strict, strict_schema
from ceosim.api.models.connection import one_line
from ceosim.api.models.failures import is_context_overflow, is_schema_refusal, servers_words
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.notes.episode import EpisodeEnded, EpisodeStarted, GameAbandoned, Prices, TurnTaken
from ceosim.domain.play import Event
from ceosim.engine.errors import Refused
from ceosim.engine.store.log import Kind
from ceosim.replays.reading.episode import episode_of
from ceosim.replays.run.run import OnDay, Run

_MAX_TOOL_OUTPUT_BYTES = Allowances().answer_bytes
_BROKEN_OFF = "Your earlier conversation was lost. Whatever you did today still holds, so check before you repeat it."


class ProviderFailed(Exception):
    """The provider gave no reply. That is no fault of the model's, so it is an error and not a result."""


class Stopped(Exception):
    """The episode ends here, incomplete: at one of its limits, or because it was cancelled. The message says why."""


class TurnLoop:
    """The loop that asks a model for a tool call and carries it out, with a fresh conversation each week."""

    def __init__(self, run: Run, folder: Path, model: Model, settings: Settings, on_day: OnDay | None = None) -> None:
        self.messages: list[ChatMessage] = []  # of the week in hand
        self._run, self._folder, self._model, self._settings, self._on_day = run, folder, model, settings, on_day
        run.logs_queries = True
        self._game = RememberingGame(run)
        self._scenario = run.world.scenario
        earlier = episode_of(run.history)
        self._tokens = earlier.tokens if earlier else 0
        self._resumed = earlier is not None
        self._strict = False  # until the server refuses the usual schemas

    async def play(self) -> None:
        """Play until the game ends or something stops it. However it ends, the log says so."""
        if self._run.outcome:
            return
        settings, cause = self._settings, "it was interrupted"
        self._record(
            EpisodeStarted(
                model=str(self._model),
                harness=settings.harness,
                scored=self._run.history.scored and settings.can_be_scored,
                at=time.time(),
                reasoning_effort=self._model.config.reasoning_effort,
                turns_per_week=settings.turns_per_week,
                token_limit=settings.token_limit,
                prices=settings.prices,
            )
        )
        try:
            with open_harness(self._game, self._folder, settings) as harness:
                await self._play_weeks(harness)
        except Stopped as stop:
            cause = str(stop)
        except Exception as error:
            cause = one_line(error)
            raise
        finally:
            self._game.stop()
            outcome = self._run.outcome
            self._record(EpisodeEnded(outcome or "incomplete", time.time(), None if outcome else cause))

    async def _play_weeks(self, harness: Harness) -> None:
        opening = _BROKEN_OFF if self._resumed else ""
        while True:
            await self._catch_up()
            if self._game.status["outcome"]:
                return
            async with span(f"week {self._week + 1}"):
                opening = await self._play_week(harness, opening)

    async def _play_week(self, harness: Harness, opening: str) -> str:
        """Play one week, and return the output of the call that ended the week."""
        week, limit = self._week, self._settings.turns_per_week
        self._clear_context(opening)
        for turns_left in range(limit, 0, -1):
            if warning := turns_warning(turns_left, self._settings):
                self.messages.append(ChatMessageUser(content=warning))
            output = await self._generate(harness.specs)
            if output is None:
                if opening == _BROKEN_OFF and not any(message.role == "assistant" for message in self.messages):
                    raise Stopped("the instructions alone overflow the model's context")
                self._clear_context(opening := _BROKEN_OFF)
                continue
            result = await self._answer(output.message, harness)
            await self._catch_up()
            if self._week != week or self._game.status["outcome"]:
                return result
        self._record(GameAbandoned())
        raise Stopped(f"the model did not end week {week + 1} within {limit} turns")

    @property
    def _week(self) -> int:
        return int(self._game.status["day"]) // WEEK_DAYS

    async def _catch_up(self) -> None:
        """Wait for a step that a command left running, or finish one that a crash cut short. Then report the day."""

        def catch_up() -> None:
            with self._game.locked() as run:
                run.resume()
            self._game.reread_memory()

        await to_thread.run_sync(catch_up)
        if self._on_day:
            self._on_day(self._game.status["day"])

    def _clear_context(self, opening: str) -> None:
        opening = week_opening(self._game.dashboard()["dashboard"], opening)
        system = system_prompt(self._scenario, self._settings, self._game.memory)
        self.messages = [ChatMessageSystem(content=system), ChatMessageUser(content=opening)]

    async def _generate(self, specs: list[ToolSpec]) -> ModelOutput | None:
        """The model's next reply, or None if the conversation has overflowed its context."""
        limit = self._settings.token_limit
        if limit is not None and self._tokens >= limit:
            raise Stopped(f"the limit of {limit:,} tokens was reached")
        earlier = _latest_request()
        try:
            output = await self._model.generate(self.messages, [_shown(spec, self._strict) for spec in specs])
        except LimitExceededError:
            # Inspect withholds the reply that takes a sample past one of its own limits, but it has been paid for.
            if (request := _latest_request()) and request is not earlier and request.output.usage:
                self._count(request.output)
            raise
        except Exception as error:  # every provider has errors of its own
            if is_context_overflow(error):
                return None
            if self._strict or not is_schema_refusal(error):
                raise ProviderFailed(f"the provider failed: {one_line(servers_words(error))}") from error
            self._strict = True
            return await self._generate(specs)
        overflowed = output.stop_reason == "model_length"
        if output.usage or not overflowed:
            self._count(output)
        return None if overflowed else output

    def _count(self, output: ModelOutput) -> None:
        turn = _turn(output.usage or ModelUsage(), self._settings.prices)
        self._tokens += turn.input_tokens + turn.output_tokens
        self._record(turn)

    async def _answer(self, reply: ChatMessageAssistant, harness: Harness) -> str:
        self.messages.append(reply)
        if not reply.tool_calls:
            self.messages.append(ChatMessageUser(content=NO_CALL))
            return ""
        week, latest = self._week, ""
        for place, call in enumerate(reply.tool_calls):
            week_is_over = self._week != week or bool(self._game.status["outcome"])
            if reason := reason_to_skip(place, self._settings, week_is_over=week_is_over):
                self.messages.append(ChatMessageTool(content=reason, tool_call_id=call.id, function=call.function))
            else:
                results = await self._carry_out(reply, call, harness)
                self.messages += results
                latest = results[0].text
        return latest

    async def _carry_out(self, reply: ChatMessageAssistant, call: ToolCall, harness: Harness) -> list[ChatMessage]:
        specs = [spec for spec in harness.specs if spec.name == call.function]
        if self._strict and specs:
            call = replace(call, arguments=from_strict(call.arguments, specs[0].schema))
        if harness.checks_calls:
            # The game takes more forms than its schemas show, and logs what it refuses, so Inspect is not to check.
            specs = [ToolSpec(call.function, "The harness checks it.", {"additionalProperties": True})]
        tools, alone = [_callable(spec, harness) for spec in specs], reply.model_copy(update={"tool_calls": [call]})
        results, _ = await execute_tools([alone], tools, _MAX_TOOL_OUTPUT_BYTES)
        return results

    def _record(self, event: Event) -> None:
        with self._game.locked() as run:
            run.record(Kind.NOTE, [event])


def _latest_request() -> ModelEvent | None:
    return next((event for event in reversed(transcript().events) if isinstance(event, ModelEvent)), None)


def _shown(spec: ToolSpec, strict: bool) -> ToolInfo:
    parameters = ToolParams.model_validate(strict_schema(spec.schema) if strict else spec.schema)
    return ToolInfo(name=spec.name, description=spec.description, parameters=parameters)


def _callable(spec: ToolSpec, harness: Harness) -> ToolDef:
    async def execute(**kwargs: Any) -> str:  # Inspect passes arguments through untouched only under this name
        try:
            return await to_thread.run_sync(harness.call, spec.name, kwargs, abandon_on_cancel=True)
        except Refused as refusal:
            raise ToolError(str(refusal)) from None

    return ToolDef(execute, spec.name, spec.description, ToolParams.model_validate(spec.schema))


def _turn(usage: ModelUsage, prices: Prices | None) -> TurnTaken:
    cached = usage.input_tokens_cache_read or 0
    fresh = usage.input_tokens + (usage.input_tokens_cache_write or 0)
    # Some providers count reasoning in the total alone.
    output = max(usage.output_tokens, usage.total_tokens - fresh - cached)
    if prices is None:
        return TurnTaken(fresh + cached, output, usage.total_cost)
    return TurnTaken(
        fresh + cached, output, (fresh * prices.input + cached * prices.cached + output * prices.output) / 1e6
    )
