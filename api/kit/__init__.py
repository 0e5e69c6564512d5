"""The folder that a player or the original's harness is given: `novamind-operation`, and `docs/`."""

import io
import sys
import zipfile
from importlib.resources import files
from pathlib import Path

from ceosim.api.kit.manuals import manuals
from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.building import build_scenario
from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import write_whole

EXECUTABLE = "novamind-operation"

_LAUNCHER = """\
import os
import sys
from pathlib import Path

from novamind_api._operation import main

os.environ.setdefault("NOVAMIND_RULES", {rules!r})
sys.exit(main(kit=Path(__file__).absolute().parent.parent, engine_python={python!r}))
"""


def write_kit(folder: Path, scenario: Scenario | None = None, *, replace: bool = False) -> list[Path]:
    """Write a kit whose manuals describe a scenario, and whose new games have its rule set. Return its files.

    A file that is there with other content is refused, unless `replace` is set.
    """
    library, scenario = _library_source(), scenario or build_scenario()
    contents = {f"docs/{name}": text.encode() for name, text in manuals(scenario).items()}
    contents |= {f"docs/{name}": code for name, code in library.items() if "/_operation/" not in name}
    contents[EXECUTABLE] = _executable(library, scenario.rules)
    kit = {folder / name: content for name, content in contents.items()}
    for path, content in kit.items():
        if not path.parent.resolve().is_relative_to(folder.resolve()):
            raise Refused(f"{path.parent} is a link that leads out of {folder}.")
        if not replace and path.exists() and path.read_bytes() != content:
            raise Refused(f"{path} exists and differs from the kit's. Choose another folder, or pass --replace.")
    for path, content in kit.items():
        path.unlink(missing_ok=True)  # so as never to write through a link that a player left
        write_whole(path, content)
    (folder / EXECUTABLE).chmod(0o755)
    return list(kit)


def _library_source() -> dict[str, bytes]:
    root = Path(str(files("ceosim.api"))) / "client"
    return {
        f"novamind_api/{path.relative_to(root).as_posix()}": path.read_bytes() for path in sorted(root.rglob("*.py"))
    }


def _executable(library: dict[str, bytes], rules: str) -> bytes:
    """A zip application, since harnesses copy it as one file and start it with any Python."""
    file, launcher = io.BytesIO(), _LAUNCHER.format(python=sys.executable, rules=rules)
    file.write(b"#!/usr/bin/env python3\n")
    with zipfile.ZipFile(file, "w") as archive:
        for name, code in {"__main__.py": launcher.encode(), **library}.items():
            archive.writestr(zipfile.ZipInfo(name), code)  # undated, so that writing a kit twice gives the same bytes
    return file.getvalue()
