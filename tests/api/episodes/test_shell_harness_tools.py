import json
import os
import resource
import subprocess
import sys

import pytest

from ceosim.api.episodes import file_tools
from ceosim.api.episodes.harnesses import open_harness
from ceosim.api.episodes.memory import RememberingGame
from ceosim.api.episodes.settings import Settings
from ceosim.engine.errors import Refused
from ceosim.replays.input.data_files import load_scenario
from ceosim.replays.run.run import Run


@pytest.fixture
def game():
    return RememberingGame(Run.create(load_scenario("standard"), 1))


@pytest.fixture
def use(bubblewrap, game, tmp_path):
    game.remember("Handed down.")
    with open_harness(game, tmp_path, Settings()) as harness:
        yield lambda tool, **arguments: harness.call(tool, arguments)


def test_the_file_tools_write_edit_read_and_find(use):
    use("write_file", path="plans/é.txt", content="one\ntwo\ntwo\n")
    use("edit_file", path="plans/é.txt", old_string="one\ntwo", new_string="1\n2")
    assert use("read_file", path="/workspace/plans/é.txt", offset=2, limit=1) == "     2\t2\n"
    assert use("search_files", pattern="^tw", glob="*.txt") == "plans/é.txt:3:two"
    assert use("glob_files", pattern="plans/*") == "plans/é.txt"
    assert use("bash", command=f"cat MEMORY.md # {'.' * 200_000}") == "Handed down."
    with pytest.raises(Refused, match="occurs 3 times"):
        use("edit_file", path="plans/é.txt", old_string="\n", new_string="")
    with pytest.raises(Refused, match="outside the workspace"):
        use("write_file", path="../notes.txt", content="")


def test_an_edited_script_can_still_be_run(use):
    use("bash", command="echo 'echo one' > go.sh; chmod +x go.sh")
    use("edit_file", path="go.sh", old_string="one", new_string="two")
    assert use("bash", command="./go.sh") == "two"


def test_a_write_that_fails_leaves_the_file_as_it_was(tmp_path):
    (tmp_path / "MEMORY.md").write_text("A year of notes.")
    finished = subprocess.run(
        [sys.executable, "-I", file_tools.__file__],
        input=json.dumps(["write_file", {"path": "MEMORY.md", "content": "." * 1000}]),
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert finished.stderr == "MEMORY.md was not written: File too large.\n"
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"MEMORY.md": "A year of notes."}


def test_memory_is_cut_at_its_limit_and_read_only_from_a_plain_file(use, game, tmp_path):
    memory, outside = tmp_path / "workspace/MEMORY.md", tmp_path / "outside.txt"
    outside.write_text("private")
    for make, remembered in [
        (lambda: memory.write_text("é" * 50_000, encoding="utf-8"), "é" * 40_000),
        (lambda: memory.symlink_to(outside), ""),
        (lambda: os.mkfifo(memory), ""),
    ]:
        memory.unlink()
        make()
        game.reread_memory()
        assert game.memory == remembered
