"""Telling a provider's failures apart. Servers that speak OpenAI's protocol share no error codes, so it is by words."""

import re

_OVERFLOW_WORDINGS = (
    r"context[ _](length|size|window|limit|overflow)",  # vLLM, SGLang, llama.cpp, Ollama and LM Studio
    r"maximum model length|max_tokens must be at least 1, got -",  # vLLM
    r"input length .{0,40}exceeds",  # SGLang
    r"`inputs` (tokens \+ `max_new_tokens` must be|must have less than)",  # TGI
    r"(prompt|input) (is )?too (long|large)",
)
_OVERFLOW = re.compile("|".join(_OVERFLOW_WORDINGS), re.IGNORECASE)
_ABOUT_SCHEMAS = re.compile(r"strict|schema|additional_?properties", re.IGNORECASE)
_BAD_REQUEST, _TOO_LARGE, _UNPROCESSABLE = 400, 413, 422


def is_context_overflow(error: BaseException) -> bool:
    """Whether the server refused a conversation for its length."""
    status, words = _answer(error)
    return status == _TOO_LARGE or bool(_OVERFLOW.search(words))


def is_schema_refusal(error: BaseException) -> bool:
    """Whether the server refused a request for the schemas of its tools."""
    status, words = _answer(error)
    return status in (_BAD_REQUEST, _UNPROCESSABLE) and bool(_ABOUT_SCHEMAS.search(words))


def servers_words(error: BaseException) -> str:
    """What the server said of a failure, without the request that Inspect's own errors quote."""
    return _answer(error)[1]


def _answer(error: BaseException) -> tuple[int | None, str]:
    """The HTTP status and the words of the innermost error that has a status, or else of this one."""
    own, link = error, error.__cause__
    while link:
        own, link = link if getattr(link, "status_code", None) else own, link.__cause__
    words, body = str(own), getattr(own, "body", None)
    # OpenAI's client leaves a body of an unusual shape, such as TGI's, out of its message.
    return getattr(own, "status_code", None), words if not body or str(body) in words else f"{words}: {body}"
