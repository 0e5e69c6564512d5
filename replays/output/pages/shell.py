"""The frame around every page: head, stylesheet, title and contents."""

import base64
import hashlib

from markupsafe import Markup

from ceosim.replays.output.pages.templating import render


class Section:
    """A titled part of a page. A page with three or more lists them under its title."""

    def __init__(self, title: str, *blocks: str) -> None:
        self.title = title
        self.blocks = blocks


def page(
    title: str, *parts: Section | str, kind: str = "", subtitle: str = "", extra_style: str = "", script: str = ""
) -> str:
    """A whole document, which loads nothing and runs no script but `script`. Neither extra may hold users' text.

    It may be written only over a page of the same `kind`, which is the title in lower case unless it is given.
    """
    document = render(
        __package__,
        "page.html",
        title=title,
        kind=kind or title.lower(),
        subtitle=subtitle,
        parts=parts,
        sections=[part for part in parts if isinstance(part, Section)],
        extra_style=Markup(extra_style),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return f"{document}\n"
