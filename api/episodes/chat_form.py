"""A day of a trajectory as the conversation that a harness would have had with a model."""

from ceosim.api.episodes.direct_harness import harness_specs, shortened
from ceosim.api.episodes.prompts import system_prompt
from ceosim.api.episodes.settings import Settings
from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Data, require_among
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.notes.journal import NextDay, NextWeek
from ceosim.replays.training.trajectory import DecisionDay, Exchange, Handover, as_json


class HarnessChat:
    """The chat form of `tools` or `brief`, with one call in each of the model's turns."""

    def __init__(self, harness: str) -> None:
        require_among("harness", [harness], ["tools", "brief"])
        self._settings = Settings(harness)

    def shorten(self, answer: str) -> str:
        """As much of a tool's answer as the model is shown."""
        return shortened(answer, self._settings.allowances.answer_bytes)

    def conversation(self, decided: DecisionDay, since: Handover) -> Data:
        """The `messages`, which end with the model's last call, and the `tools`. Empty if there is no call to show."""
        settings, specs = self._settings, harness_specs(decided.scenario, self._settings.harness)
        if since.episode and since.episode.turns_per_week:
            settings = Settings(settings.harness, since.episode.turns_per_week)
        not_offered = TOOLS.keys() - {spec.name for spec in specs}  # none of them changes the world
        shown = [self._as_made(each) for each in decided.exchanges if each.tool not in not_offered]
        if not shown:
            return {}
        messages: list[Data] = [
            {"role": "system", "content": system_prompt(decided.scenario, settings, decided.memory)},
            {"role": "user", "content": decided.observation},
        ]
        for number, made in enumerate(shown, start=1):
            call_id = f"call{number:05}"  # nine letters and digits, on which Mistral's chat templates insist
            function = {"name": made.tool, "arguments": as_json(made.arguments)}
            call = {"id": call_id, "type": "function", "function": function}
            answer = f"Error: {made.refusal}" if made.refusal else made.answer
            messages += [
                {"role": "assistant", "content": "", "tool_calls": [call]},
                {"role": "tool", "tool_call_id": call_id, "name": made.tool, "content": answer},
            ]
        return {"messages": messages[:-1], "tools": [spec.as_function() for spec in specs]}

    def _as_made(self, made: Exchange) -> Exchange:
        """`brief` logs a week that ends without forecasts as seven days."""
        others = {name: value for name, value in made.arguments.items() if name != "days"}
        is_a_week = made.is_step and made.tool == NextDay.name() and made.arguments.get("days") == WEEK_DAYS
        if self._settings.harness == "brief" and is_a_week and others.keys() <= {"rationale"}:
            return made._replace(tool=NextWeek.name(), arguments=others)
        return made
