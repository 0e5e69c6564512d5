"""Commands load no more of the compiler than they need."""

import subprocess
import sys

import pytest

from ceosim.api import Simulation

SCRIPT = """
import sys
from ceosim.api.cli import main
code = main(sys.argv[1:])
print(code, *sorted({"llvmlite", "numba"} & set(sys.modules)))
"""


@pytest.mark.parametrize(
    ("arguments", "loaded"),
    [(["--help"], []), (["query", "run", "SELECT COUNT(*) FROM ledger"], []), (["status", "run"], ["llvmlite"])],
)
def test_only_a_command_that_runs_rules_loads_the_linker_and_none_loads_numba(tmp_path, arguments, loaded):
    with Simulation.create(tmp_path / "run") as game:
        game.step(2)
    command = [sys.executable, "-P", "-c", SCRIPT, *arguments]
    subprocess.check_output(command, cwd=tmp_path)  # which fills the cache, if this process had its kernels already
    assert subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()[-1].split() == ["0", *loaded]
