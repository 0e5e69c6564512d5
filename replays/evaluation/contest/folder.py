"""The organiser's folder. Everything under `private/` stays with the organiser."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import filelock
import msgspec

from ceosim.engine.errors import Refused
from ceosim.engine.store.disk_log import DiskLog
from ceosim.engine.store.log import Entry
from ceosim.engine.store.whole_files import check_output, is_draft, whole_folder, write_whole
from ceosim.replays.evaluation.contest.submission import (
    GameResult,
    Stage,
    Submission,
    check_packaging,
    read_submitted,
    track_of,
)
from ceosim.replays.evaluation.contest.terms import TERMS_FILE, checked_contest, read_contest, seeds_hash

T = TypeVar("T")

_MAX_TEAM_CHARACTERS = 80
_RECORD_FILE = "submission.record"


class ContestFolder:
    """A contest on disk: its terms, hidden seeds, submissions and results."""

    def __init__(self, path: Path) -> None:
        self.path, self._private = path, path / "private"
        if not self._private.is_dir():
            raise Refused(f"{path} is not an organiser's contest folder. `ceosim contest create` makes one.")
        self.contest = read_contest(path)

    @classmethod
    def create(cls, path: Path, hidden_seed_count: int, **terms: Any) -> "ContestFolder":
        seeds = [str(secrets.randbits(128)) for _ in range(hidden_seed_count)]
        contest = checked_contest(terms | {"hidden_seeds_hash": seeds_hash(seeds)}, "the contest")
        if path.exists() and (not path.is_dir() or not all(map(is_draft, path.iterdir()))):
            raise Refused(f"{path} already exists, and a contest is never overwritten. Choose another folder.")
        check_output(path, folder=True)
        with whole_folder(path) as draft:
            (draft / "private").mkdir(mode=0o700)
            _write(draft / "private" / "hidden_seeds.json", seeds)
            _write(draft / TERMS_FILE, contest)
        return cls(path)

    @property
    def closed(self) -> bool:
        return (self._private / "closed").exists()

    def close(self) -> None:
        with self._lock("submitting"):
            (self._private / "closed").touch()

    def seeds(self, stage: Stage) -> list[str]:
        if stage == "public":
            return self.contest.public_seeds
        return _read(self._private / "hidden_seeds.json", list[str])

    def submissions(self) -> list[Submission]:
        records = self._private.glob(f"*/{_RECORD_FILE}")
        return sorted((_read(record, Submission) for record in records), key=lambda submission: submission.number)

    def file_of(self, submission: Submission) -> Path:
        return self._private / str(submission.number) / submission.file

    def submit(self, file: Path, team: str) -> Submission:
        """A file that fails the checks is logged too, with the reason."""
        team, content = " ".join(team.split()), read_submitted(file)
        if not 0 < len(team) <= _MAX_TEAM_CHARACTERS or not team.isprintable():
            raise Refused(f"a team's name has 1 to {_MAX_TEAM_CHARACTERS} printable characters, unlike {team!r:.100}.")
        with self._lock("submitting"):
            if self.closed:
                raise Refused(f"the contest in {self.path} is closed.")
            earlier = self.submissions()
            team = next((one.team for one in earlier if one.team.casefold() == team.casefold()), team)
            number, now = earlier[-1].number + 1 if earlier else 1, datetime.now(UTC).isoformat(timespec="seconds")
            submission = Submission(number, team, track_of(file), f"entry{file.suffix.lower()[:20]}", now)
            kept = self.file_of(submission)
            write_whole(kept, content)  # it counts only once its record is there, so a retry takes the same number
            try:
                check_packaging(kept)
            except Refused as refusal:
                submission.rejection = str(refusal).replace(str(kept), kept.name).replace(kept.name, file.name)
            _write(kept.with_name(_RECORD_FILE), submission)
        return submission

    @contextmanager
    def playing(self) -> Iterator[None]:
        """Held while games are recorded. Submitting goes on meanwhile."""
        try:
            held = self._lock("playing", timeout=0).acquire()
        except filelock.Timeout:
            raise Refused(f"the games of {self.path} are being played by another process.") from None
        with held:
            yield

    def record(
        self, submission: Submission, stage: Stage, place: int, result: GameResult, log: Sequence[Entry]
    ) -> None:
        folder = self.file_of(submission).parent
        if log:
            shutil.rmtree(run := folder / f"{stage}-{place + 1}", ignore_errors=True)  # of a try that was cut short
            DiskLog.create(run, log).close()
        submission.games.setdefault(stage, {})[place] = result
        _write(folder / _RECORD_FILE, submission)

    def _lock(self, name: str, timeout: float = -1) -> filelock.BaseFileLock:
        return filelock.FileLock(self._private / f"{name}.lock", timeout=timeout)


def _read(file: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(file.read_bytes(), type=kind)
    except msgspec.DecodeError as error:
        raise Refused(f"{file} is damaged: {error}.") from None


def _write(file: Path, content: object) -> None:
    write_whole(file, msgspec.json.format(msgspec.json.encode(content)) + b"\n")
