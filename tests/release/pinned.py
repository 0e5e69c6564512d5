"""The files that release 0.1.0 wrote, and what it made of them. `make.py` says how they came about."""

import json
import lzma
import math
import tarfile
from functools import cache
from pathlib import Path

FIXTURES = Path(__file__).with_name("fixtures")
RUNS = ("standard", "original", "mixed-quirks", "unfinished-step", "new-luck", "changed-and-shocked")


def unpack(name, parent):
    """Unpack one of `RUNS`, or any other pinned folder, as `parent / name`, and return that path."""
    with tarfile.open(FIXTURES / f"{name}.tar.xz") as archive:
        for member in archive:
            file = Path(parent, name, member.name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(archive.extractfile(member).read())
    return Path(parent, name)


def decompressed(name):
    return lzma.decompress((FIXTURES / f"{name}.xz").read_bytes())


@cache
def released(name):
    """What the release observed. For a run, the keys are those of `observing.OF_A_RUN`, and `tables`."""
    return json.loads(decompressed(f"{name}.json"))


def differences(then, now, path=""):
    """A line for each thing in `then` that is gone or different in `now`. New keys are no difference."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [
            line
            for key, value in then.items()
            for line in (differences(value, now[key], f"{path}.{key}") if key in now else [f"{path}.{key} is gone"])
        ]
    if isinstance(then, list) and isinstance(now, list | tuple):
        if len(then) != len(now):
            return [f"{path} had {len(then)} items, and has {len(now)}"]
        return [line for at, item in enumerate(then) for line in differences(item, now[at], f"{path}[{at}]")]
    if isinstance(then, float) and isinstance(now, float) and math.isclose(then, now, rel_tol=1e-13):
        return []  # statistics go through the platform's logarithm
    return [] if then == now else [f"{path} was {then!r:.200}, and is {now!r:.200}"]


def assert_unchanged(then, now):
    assert then, "nothing is pinned"
    found = differences(then, now)
    assert not found, "\n".join(["Since the release:", *found[:40]])
