"""Jinja templates, kept in files, with escaping on."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


def render(package: str, template: str, /, **values: object) -> Markup:
    """Fill a file of `package`'s `templates` folder. It may import the macros of `blocks.html`."""
    return Markup(_environment(package).get_template(template).render(values))


def block(macro: str, *arguments: object) -> Markup:
    """Call one macro of `blocks.html`."""
    return Markup(getattr(_environment(__package__).get_template("blocks.html").module, macro)(*arguments))


@cache
def _environment(package: str) -> Environment:
    return Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
