"""What a what-if asks, and the playing of its arms."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from ceosim.domain.simulator import require_in_play
from ceosim.domain.state.world import World
from ceosim.domain.validation import plain_data
from ceosim.engine.errors import Refused
from ceosim.engine.progress import OnProgress
from ceosim.engine.store.log import EventLog, Kind
from ceosim.replays.input.calls import Call
from ceosim.replays.run.history import OnDay
from ceosim.replays.run.playable import require_comparable
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.agent_arm import ReplacementAgent, play_arm
from ceosim.replays.whatif.change import Change, find_dropped, read_calls
from ceosim.replays.whatif.recorded_arm import ArmHistory, RecordedArm
from ceosim.replays.whatif.recording import Recording, read_recording


class Question:
    """A change on a day of a run, and who plays on after it."""

    def __init__(
        self,
        run: Run,
        day: int,
        *,
        do: Iterable[str | Call] = (),
        drop: Sequence[str] = (),
        figures: Mapping[str, Any] | None = None,
        shocks: Mapping[int, float] | None = None,
        hold: bool = True,
        successor: ReplacementAgent | None = None,
        on_day_checked: OnDay | None = None,
    ) -> None:
        """A run that other code played is first played again, and `on_day_checked` is told of each of its days."""
        calls, position = read_calls(do), run.history.position_on(day)
        require_comparable(run.history, on_day_checked)
        fork = run.history.rebuild(position)
        require_in_play(fork)
        if successor and drop:
            raise Refused("an agent takes the place of all recorded actions, so there is none to drop.")
        self.run, self.day, self.horizon, self.successor = run, fork.day, fork.scenario.days, successor
        self._recording = Recording([]) if successor else read_recording(run.log, position, fork.settings)
        recorded_calls = self._recording.recorded_calls
        dropped = frozenset(each.position for text in drop for each in find_dropped(text, recorded_calls, self.day))
        self.change = Change(calls, dropped, plain_data(figures or {}), dict(shocks or {}), hold)
        self.words = self.change.in_words() + [f"without {text}" for text in drop]
        if not self.words:
            raise Refused("a what-if needs a change: an action to do or drop, a scenario figure, or a shock.")
        self._snapshot = b"" if successor else fork.snapshot()

    def arm_player(self) -> Callable[..., ArmHistory]:
        """A function of a change, a last day and a luck, which plays one arm and can be sent to another process."""
        if self.successor:
            return partial(_under_agent, self.run.folder or self.run.log, self.day, self.successor)
        return partial(play_under_recording, self._snapshot, self._recording)

    def changed_branch(self, until: int, on_progress: OnProgress | None = None) -> Run:
        """The changed arm under the run's own luck, as a run in memory. Progress is counted in days."""

        def report(day: int) -> None:
            if on_progress:
                on_progress(day - self.day, until - self.day)

        on_day = report if on_progress else None
        with ExitStack() as if_stopped:
            arm = if_stopped.enter_context(self.run.branch(self.day))
            if self.successor:
                play_arm(arm, self.change, self.successor, until, own_luck=True, on_day=on_day)
            else:
                rehearsal = RecordedArm(World.from_snapshot(self._snapshot), self._recording, self.change)
                _log_again(arm, rehearsal.play(until, on_day=lambda _: report(self.day)), until, on_day)
            if_stopped.pop_all()
        return arm


def play_under_recording(
    snapshot: bytes, recording: Recording, change: Change, until: int, luck: int | None, on_day: OnDay | None = None
) -> ArmHistory:
    """Play one arm from a snapshot, making the recorded calls again."""
    arm_history = RecordedArm(World.from_snapshot(snapshot), recording, change, luck).play(until, on_day=on_day)
    arm_history.done.clear()
    return arm_history


def _under_agent(
    source: Path | EventLog,
    day: int,
    successor: ReplacementAgent,
    change: Change,
    until: int,
    luck: int | None,
    on_day: OnDay | None = None,
) -> ArmHistory:
    parent = Run.open(source, writable=False) if isinstance(source, Path) else Run(source, writable=False)
    with parent, parent.branch(day, luck=luck) as arm:
        return play_arm(arm, change, successor, until, own_luck=luck is None, on_day=on_day)


def _log_again(arm: Run, rehearsed: ArmHistory, until: int, on_day: OnDay | None) -> None:
    """Do on a fresh branch, which keeps a log, what was done on the bare world."""
    for its_day, recorded in rehearsed.done:
        if its_day > arm.day:
            arm.step(its_day - arm.day, on_day=on_day)
        if isinstance(recorded, Call):
            arm.call(*recorded)
        else:
            arm.record(Kind.CHANGE, [recorded])
    if until > arm.day:
        arm.step(until - arm.day, on_day=on_day)
