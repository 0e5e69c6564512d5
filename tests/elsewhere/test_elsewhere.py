"""The same game on other set-ups. Each installs or compiles afresh, so only `make test-elsewhere` runs them."""

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pinned_game
import pytest

from ceosim.api import Simulation

pytestmark = pytest.mark.elsewhere

PROJECT = Path(__file__).parents[2]
UV = os.environ.get("UV", "uv")
FEATURES_OFF = {
    "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR" if platform.machine() == "x86_64" else "",
    "NUMBA_CPU_NAME": "generic",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX512F",
}


def run(*command, cwd=None, **environment):
    finished = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def pinned_game_under(python, **environment):
    return json.loads(run(python, pinned_game.__file__, **environment))


def installed(requirement, folder, python=sys.executable):
    run(UV, "venv", "--quiet", "--no-project", "--python", python, folder / "venv")
    run(UV, "pip", "install", "--quiet", "--python", folder / "venv", requirement, cwd=folder)
    return folder / "venv" / "bin"


def find_python(version):
    pyenv_root = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for python in sorted(pyenv_root.glob(f"versions/{version}.*/bin/python")):
        return python
    return version  # uv finds or fetches it


@pytest.fixture
def repository(tmp_path):
    """The project's files as they stand, in a repository of their own."""
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=PROJECT).splitlines():
        if (PROJECT / name).is_file():
            (tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, tmp_path / "project" / name)
    identity = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for step in (["init"], ["add", "."], ["commit", "--message", "All"]):
        run("git", *identity, *step, cwd=tmp_path / "project")
    return tmp_path / "project"


def test_the_digest_is_the_same_with_cpu_features_off():
    report = pinned_game_under(sys.executable, **FEATURES_OFF)
    assert report["numba_cpu"] == ["generic", ""]
    assert not set(report["numpy_features"]) & set(FEATURES_OFF["NPY_DISABLE_CPU_FEATURES"].split())
    assert report["digests"] == pinned_game.PINNED


def test_the_digest_is_the_same_under_other_hash_seeds():
    reports = [pinned_game_under(sys.executable, PYTHONHASHSEED=seed) for seed in ("1", "2")]
    assert reports[0]["string_hash"] != reports[1]["string_hash"]
    assert reports[0]["digests"] == reports[1]["digests"] == pinned_game.PINNED


@pytest.mark.parametrize("version", [(3, 11), (3, 13)], ids=str)
def test_the_wheel_plays_the_same_game_from_another_folder(version, repository, tmp_path):
    run(UV, "build", "--quiet", "--wheel", "--out-dir", tmp_path, repository)
    programs = installed(next(tmp_path.glob("*.whl")), tmp_path, find_python("{}.{}".format(*version)))
    shutil.rmtree(repository)
    report = pinned_game_under(programs / "python")
    assert (report["python"], report["digests"]) == (list(version), pinned_game.PINNED)
    assert_plays(programs, tmp_path)


def test_an_install_from_a_git_url_plays_from_another_folder(repository, tmp_path):
    programs = installed(f"git+{repository.as_uri()}", tmp_path)
    shutil.rmtree(repository)
    assert_plays(programs, tmp_path)


def assert_plays(programs, folder):
    result = json.loads(run(programs / "ceosim", "run", "--days", "40", "--out", "game", "--json", cwd=folder))
    here = Simulation.create(days=40)
    here.play("baseline")
    assert result["digest"] == here.digest
    assert "content" in run(programs / "ceosim", "query", "game", "SELECT * FROM social_media_posts", cwd=folder)
