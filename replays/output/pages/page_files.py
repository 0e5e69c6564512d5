"""Writing a page over nothing but an earlier page of its own kind, which can be made again."""

import re
from pathlib import Path

from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import check_output, write_whole

_OPENING = '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n<meta name="generator" content="ceosim">'
_STATED_KIND = re.compile(r'\n<meta name="ceosim-page" content="([^"]*)">')
# The first release's pages do not state their kind.
_KIND_BY_TELLTALE = {"<h2>Behaviour</h2>": "report", '<p class="note">The score is ': "contest board"}


def check_page_path(path: Path, kind: str) -> None:
    """Refuse a path that a page of this kind may not be written to. Call it before the work that fills the page."""
    check_output(path)
    if not path.is_file() or not path.stat().st_size:
        return
    with path.open(encoding="utf-8", errors="replace") as existing:
        if existing.read(len(_OPENING)) != _OPENING:
            raise Refused(f"{path} exists and is not a ceosim page. Choose another name, or delete it first.")
        found = _kind(_OPENING + existing.read())
    if found != kind:
        raise Refused(f"{path} is another kind of page ({found}, not {kind}). Choose another name, or delete it first.")


def write_page(path: Path, document: str) -> None:
    """Write a page whole, unless `check_page_path` refuses."""
    check_page_path(path, _kind(document))
    write_whole(path, document.encode(errors="replace"))


def _kind(document: str) -> str:
    if stated := _STATED_KIND.match(document, len(_OPENING)):
        return stated[1]
    for telltale, kind in _KIND_BY_TELLTALE.items():
        if telltale in document:
            return kind
    return document.partition("<title>")[2].partition("</title>")[0].lower()
