"""Each page's examples, run in order in an empty folder, as a reader would type them. `make test-manual` runs these.

A block is passed over if the line before it is a comment that says why, as in `<!-- not run: needs a provider -->`.
A block whose first line is a comment that names a file, as in `# mine.py`, is saved under that name.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ceosim.api import Simulation

pytestmark = pytest.mark.manual

PROJECT = Path(__file__).parents[2]
BLOCK = re.compile(r"(?<!-->\n)^```(sh|python|toml)\n(.*?)^```", re.DOTALL | re.MULTILINE)
FILE_NAME = re.compile(r"# (\S+\.(?:py|toml))\n")
PAGES = [
    page
    for page in sorted((PROJECT / "docs").glob("*.md"))
    if BLOCK.search(page.read_text()) and page.name != "python.md"  # which has a test of its own, with a provider
]


@pytest.fixture(scope="session")
def readers_runs(tmp_path_factory):
    """The two runs that the pages look at: `a`, on day 140 of 150, and its branch `b`."""
    folder = tmp_path_factory.mktemp("runs")
    with Simulation.create(folder / "a", days=150) as game:
        game.pricing.set_prices(A=12, B=25, C=55)
        game.pricing.set_usage_quotas(A=200, B=400, C=800)
        game.analytics.set_targeted_dev_spend({"S1": 2000})
        game.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 200}})
        game.step(56)
        game.research.start_research_project(tier=1)
        game.step(84)
        with game.branch(14, folder / "b") as branch:
            branch.pricing.set_prices(A=19)
            branch.step(126)
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_in_order(page, readers_runs, tmp_path, monkeypatch):
    shutil.copytree(readers_runs, tmp_path / "runs")
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    blocks, names = BLOCK.findall(page.read_text()), {"__name__": "page"}
    for _, code in blocks:
        if file := FILE_NAME.match(code):
            Path(file[1]).write_text(code)
    for language, code in blocks:
        if language == "python":
            exec(compile(code, f"an example in {page.name}", "exec"), names)
        elif language == "sh":
            finished = subprocess.run(["bash", "-ex", "-c", code], capture_output=True, text=True, timeout=300)
            assert finished.returncode == 0, finished.stderr[-2000:]
