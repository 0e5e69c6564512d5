"""Puts cases to a model through Inspect, for its answers or for its ratings."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ceosim.api.models.connection import load_model, one_line
from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.cases.judge import Prompt

if TYPE_CHECKING:
    from inspect_ai.model import Model

_TRIES_AT_A_USABLE_REPLY = 2
_RETRIES_ON_THE_WIRE = 4  # Inspect's default is to retry for ever


class Request(NamedTuple):
    """`accept` stores the reply, or raises Refused to say what is wrong with it."""

    name: str
    prompt: Prompt
    accept: Callable[[str], None]


def ask_all(
    name: str,
    requests: Sequence[Request],
    *,
    base_url: str | None,
    connections: int,
    on_progress: Callable[[int], None],
) -> dict[str, str]:
    """Returns why each request that failed did so, by its name. Replies are accepted as they arrive."""
    causes: dict[str, str | None] = {}
    waiting = iter(requests)

    async def work(model: "Model") -> None:
        for request in waiting:
            causes[request.name] = await _ask(model, request)
            on_progress(len(causes))

    async def work_together() -> None:
        async with load_model(name, base_url, max_connections=connections, max_retries=_RETRIES_ON_THE_WIRE) as model:
            await asyncio.gather(*(work(model) for _ in range(min(connections, len(requests)))))

    asyncio.run(work_together())
    return {request: cause for request, cause in causes.items() if cause}


async def _ask(model: "Model", request: Request) -> str | None:
    from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageUser

    system, user = request.prompt
    messages: list[ChatMessage] = [ChatMessageSystem(content=system), ChatMessageUser(content=user)]
    cause = None
    for _ in range(_TRIES_AT_A_USABLE_REPLY):
        try:
            output = await model.generate(messages)
        except Exception as error:  # every provider has errors of its own
            return f"the model failed: {one_line(error)}"
        if output.error or not output.completion.strip():
            return f"the model gave no text. {output.error or ''}".strip()
        if output.stop_reason in ("max_tokens", "model_length"):
            return "the reply was cut off at the model's limit on length."
        try:
            request.accept(output.completion.strip())
        except Refused as refusal:
            cause = str(refusal)
            messages += [output.message, ChatMessageUser(content=f"That cannot be used: {cause} Reply again in full.")]
        else:
            return None
    return cause
