"""A local server that answers as OpenAI's chat completions do, from a script."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 1000, 400, 50


def call(tool, **arguments):
    return [(tool, json.dumps(arguments))]


class StubProvider(ThreadingHTTPServer):
    """A server that gives its `replies` in turn, and keeps its `requests`.

    A reply is an HTTP status, `(status, error code or whole body)`, text, a list of `(tool, arguments)`, or a function
    that returns one. With `enforces_strict`, a tool that is marked strict must have a strict schema.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies, self.requests = [], []
        self.enforces_strict = False

    def said(self, request, message=-1):
        return self.requests[request]["messages"][message]["content"]


@contextmanager
def stub_provider():
    with StubProvider() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        tools = [tool["function"] for tool in self.server.requests[-1].get("tools", [])]
        for tool in tools if self.server.enforces_strict else ():
            if tool.get("strict") and not _is_strict(tool["parameters"]):
                self._send(400, {"error": {"message": f"Invalid schema for function {tool['name']!r}."}})
                return
        reply = self.server.replies.pop(0) if self.server.replies else (400, "script_ran_out")
        reply = reply() if callable(reply) else reply
        if isinstance(reply, int | tuple):
            status, code = reply if isinstance(reply, tuple) else (reply, "trouble")
            self._send(
                status, code if isinstance(code, dict) else {"error": {"message": f"stub: {code}", "code": code}}
            )
        else:
            self._send(200, completion(reply, len(self.server.requests)))

    def _send(self, status, body):
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def _is_strict(schema):
    if "anyOf" in schema:
        return all(map(_is_strict, schema["anyOf"]))
    if schema.get("type") == "object":
        properties = schema.get("properties", {})
        is_closed = schema.get("additionalProperties") is False and set(schema["required"]) == set(properties)
        return is_closed and all(map(_is_strict, properties.values()))
    return _is_strict(schema.get("items", {})) if schema.get("type") == "array" else "type" in schema


def completion(reply, number):
    if isinstance(reply, str):
        message, reason = {"content": reply}, "stop"
    else:
        calls = [
            {"id": f"call-{number}-{index}", "type": "function", "function": {"name": tool, "arguments": arguments}}
            for index, (tool, arguments) in enumerate(reply)
        ]
        message, reason = {"content": None, "tool_calls": calls}, "tool_calls"
    return {
        "id": f"reply-{number}",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "finish_reason": reason, "message": {"role": "assistant", **message}}],
        "usage": {
            "prompt_tokens": INPUT_TOKENS,
            "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }
