"""The frame around every page: head, stylesheet, title and contents."""

import base64
import hashlib
from importlib.resources import files
from pathlib import Path

from markupsafe import Markup

from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import write_whole

_OPENING = '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n<meta name="generator" content="ceosim">'
_PAGE = Markup(
    _OPENING
    + """
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:{script_policy}">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<header><p class="brand">ceosim</p><h1>{title}</h1><p class="subtitle">{subtitle}</p>{contents}</header>
<main>
{body}
</main>{script}
</body>
</html>
"""
)


class Section:
    """A titled part of a page. A page with three or more lists them under its title."""

    def __init__(self, title: str, *blocks: str) -> None:
        self.title = title
        self.blocks = blocks


def page(title: str, *parts: Section | str, subtitle: str = "", extra_style: str = "", script: str = "") -> str:
    """A whole document, which loads nothing and runs no script but `script`. Neither extra may hold users' text."""
    body: list[str] = []
    links: list[str] = []
    for part in parts:
        if isinstance(part, Section):
            anchor = f"section-{len(links) + 1}"
            links.append(Markup('<a href="#{}">{}</a>').format(anchor, part.title))
            blocks = Markup("\n").join(part.blocks)
            body.append(Markup('<section id="{}"><h2>{}</h2>\n{}</section>').format(anchor, part.title, blocks))
        else:
            body.append(part)
    contents = Markup("<nav>{}</nav>").format(Markup(" ").join(links)) if len(links) >= 3 else ""
    style = Markup(files(__package__).joinpath("style.css").read_text(encoding="utf-8") + extra_style)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return str(
        _PAGE.format(
            title=title,
            subtitle=subtitle,
            style=style,
            contents=contents,
            body=Markup("\n").join(body),
            script_policy=Markup(f"; script-src 'sha256-{digest}'" if script else ""),
            script=Markup(f"<script>{script}</script>" if script else ""),
        )
    )


def write_page(path: Path, document: str) -> None:
    """Replaces an earlier page of ours, which can be made again, but no other file."""
    if path.exists():
        with path.open(encoding="utf-8", errors="replace") as existing:
            if existing.read(len(_OPENING)) not in ("", _OPENING):
                raise Refused(f"{path} exists and is not a ceosim page. Choose another name, or delete it first.")
    write_whole(path, document.encode(errors="replace"))
