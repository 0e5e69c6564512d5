"""Reaching a language model through Inspect."""

import json
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ceosim.engine.errors import Refused
from ceosim.engine.extras import needs_extra

if TYPE_CHECKING:
    from inspect_ai.model import Model


def load_model(name: str, base_url: str | None, /, **options: Any) -> "Model":
    """A model, by Inspect's name for it. Options that Inspect's `GenerateConfig` lacks go to the provider."""
    try:
        from inspect_ai.model import GenerateConfig, get_model
    except ImportError:
        raise Refused(needs_extra("a model", "llm")) from None
    config = {option: options.pop(option) for option in GenerateConfig.model_fields if option in options}
    try:
        return get_model(name, config=GenerateConfig(**config), base_url=base_url, memoize=False, **options)
    except Exception as error:  # an unknown provider, a missing key or a missing client library
        raise Refused(f"cannot use the model {name!r}: {one_line(error)}") from None


def read_model_arguments(given: Iterable[str]) -> dict[str, Any]:
    """The options that a user gave as `name=value`. A value is read as JSON if it can be, and is otherwise text."""
    options = {}
    for item in given:
        name, equals, text = (part.strip() for part in item.partition("="))
        if not name or not equals:
            raise Refused(f"a model argument is name=value, as in strict_tools=false, not {item!r:.40}.")
        try:
            value = json.loads(text.lower() if text.lower() in ("true", "false") else text)
        except ValueError:
            value = text
        options[name.replace("-", "_")] = value
    return options


def one_line(error: Exception | str) -> str:
    """An error as one short line. Inspect's carry terminal markup, and a provider's may quote the whole request."""
    text = " ".join(re.sub(r"ERROR: |\[/?(?:bold|blue|red)[^\]]*\]", "", str(error)).split()) or type(error).__name__
    return text if len(text) <= 400 else f"{text[:100]} … {text[-300:]}"
