"""The form that starts a game."""

from functools import partial
from typing import Any

from nicegui import ui

from ceosim.api import Refused, Simulation, built_in_agents, rule_sets, scenario_presets
from ceosim.api.app.folder import Folder
from ceosim.api.app.frame import address
from ceosim.api.app.pieces import box, button, card, field, refusal_notice, text
from ceosim.api.app.runs.agent_games import play_in_background
from ceosim.api.app.work import off_loop

_BY_HAND = "hand"


class NewGame:
    """A dialog. It offers only built-in agents and presets, since a file's name could lead outside the folder."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self._suggested = folder, ""
        players = {_BY_HAND: "I do"} | {agent: f"The {agent} agent" for agent in built_in_agents()}
        self._dialog = ui.dialog().props('aria-label="New game"')
        with self._dialog, card("New game"), box("stack", "form").on("submit.prevent", self._start, args=[]):
            with box("grid new-game"):
                self._who = field(ui.select(players, value=_BY_HAND, label="Who plays", on_change=self._suggest))
                self._name = field(ui.input("Name of the run"))
                self._rules = field(ui.select(rule_sets(), value=rule_sets()[0], label="Rules"))
                self._preset = field(ui.select(list(scenario_presets()), value="default", label="Scenario"))
                self._days = field(ui.input("Days", placeholder="As the scenario has")).props("inputmode=numeric")
                self._seed = field(ui.input("Seed", value="42")).props("inputmode=numeric")
                self._player = field(ui.input("Your name on a leaderboard"))
            with box() as self._scoring:
                self._scored = ui.checkbox("Scored game", on_change=self._show_fields).props("dense")
                text("The seed is secret, and you see only what a model would until the game ends.", "soft", "p")
            self._refusal = box("stack")
            with box("cluster new-game-buttons"):
                button("Cancel", self._dialog.close)
                self._submit = button("Start", kind="primary").props("type=submit")
        self._fields = {"name": self._name, "days": self._days, "seed": self._seed, "player": self._player}

    def open(self, *, agent: str = _BY_HAND) -> None:
        self._who.set_value(agent)
        self._suggest()
        self._submit.props["loading"] = False
        self._dialog.open()

    @property
    def _is_scored(self) -> bool:
        return self._who.value == _BY_HAND and bool(self._scored.value)

    def _suggest(self) -> None:
        """Offer a free name, unless the user has typed one."""
        if self._name.value in ("", self._suggested):
            self._suggested = self.folder.free_name("my-game" if self._who.value == _BY_HAND else self._who.value)
            self._name.set_value(self._suggested)
        self._show_fields()

    def _show_fields(self) -> None:
        self._scoring.set_visibility(self._who.value == _BY_HAND)
        self._seed.set_visibility(not self._is_scored)
        self._player.set_visibility(self._is_scored)

    async def _start(self) -> None:
        if self._submit.props.get("loading"):  # the second half of a double click
            return
        self._submit.props["loading"] = True
        self._refusal.clear()
        for control in self._fields.values():
            control.props["error"] = False
        name, who = (self._name.value or "").strip(), self._who.value
        try:
            sim = await off_loop(self._creation(name), must_finish=True)
        except (Refused, OSError) as refusal:
            self._submit.props["loading"] = False
            self._show(refusal)
            return
        if who == _BY_HAND:
            sim.close()
            ui.navigate.to(address("/play", run=name))
        else:
            play_in_background(name, sim, who)
            self._name.set_value("")
            self._dialog.close()

    def _creation(self, name: str) -> partial[Simulation]:
        """The call that makes the game, from the form as it stands."""
        path = self.folder.new_path(name)
        game: dict[str, Any] = {"rules": self._rules.value, "scenario": scenario_presets()[self._preset.value]}
        game["days"] = self._whole_number("days") if (self._days.value or "").strip() else None
        if self._is_scored:
            return partial(Simulation.create_scored, path, player=self._player.value, **game)
        return partial(Simulation.create, path, seed=self._whole_number("seed"), **game)

    def _whole_number(self, name: str) -> int:
        try:
            return int(self._fields[name].value or "")
        except ValueError:
            raise Refused(f"{name} must be a whole number.").about(name) from None

    def _show(self, refusal: Exception) -> None:
        """Put a refusal beside the field that it is about, or that its first word names."""
        cause = self.folder.explained(refusal).removeprefix("scenario figure ")
        if control := self._fields.get(getattr(refusal, "argument", None) or cause.partition(" ")[0].rstrip(":")):
            control.props.update({"error": True, "error-message": cause[:1].upper() + cause[1:]})
        else:
            with self._refusal:
                refusal_notice(cause)
