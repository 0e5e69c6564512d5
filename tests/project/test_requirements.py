import tomllib
from itertools import chain
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PINNED_BY = {
    "vllm": {"numba": "0.65.0", "numpy": "2.3.5"},
    "ray[rllib]": {"gymnasium": "1.2.2"},
    "verifiers": {"openai": "2.54.0", "mcp": "2.0.0"},
}


@pytest.mark.parametrize("neighbour", PINNED_BY)
def test_the_bounds_admit_what_training_libraries_pin(neighbour):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    requirements = map(Requirement, chain(project["dependencies"], *project["optional-dependencies"].values()))
    pins = PINNED_BY[neighbour]
    assert {each.name for each in requirements if each.name in pins and pins[each.name] in each.specifier} == set(pins)
