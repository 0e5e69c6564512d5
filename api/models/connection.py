"""Reaching a language model through Inspect."""

import re
from typing import TYPE_CHECKING, Any

from ceosim.engine.errors import Refused
from ceosim.engine.extras import needs_extra

if TYPE_CHECKING:
    from inspect_ai.model import Model


def load_model(name: str, base_url: str | None, **options: Any) -> "Model":
    """`options` are those of Inspect's `GenerateConfig`."""
    try:
        from inspect_ai.model import GenerateConfig, get_model
    except ImportError:
        raise Refused(needs_extra("a model", "llm")) from None
    try:
        return get_model(name, config=GenerateConfig(**options), base_url=base_url, memoize=False)
    except Exception as error:  # an unknown provider, a missing key or a missing client library
        raise Refused(f"cannot use the model {name!r}: {one_line(error)}") from None


def one_line(error: Exception) -> str:
    """Inspect's messages carry terminal markup, and a provider's may quote the whole request."""
    text = " ".join(re.sub(r"ERROR: |\[/?(?:bold|blue|red)[^\]]*\]", "", str(error)).split()) or type(error).__name__
    return text if len(text) <= 400 else f"{text[:100]} … {text[-300:]}"
