"""One game for an MCP client, over stdin and stdout."""

from importlib.metadata import version
from typing import Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from ceosim.api.direct_tools import DirectTools
from ceosim.engine.errors import Refused


def serve_stdio(tools: DirectTools, instructions: str) -> None:
    """Serve the tools until the client hangs up."""

    async def list_tools(context: Any, request: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=spec.name,
                    description=spec.description,
                    input_schema=spec.schema,
                    annotations=types.ToolAnnotations(read_only_hint=spec.reads_only, open_world_hint=False),
                )
                for spec in tools.specs
            ]
        )

    async def call_tool(context: Any, request: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            text = await anyio.to_thread.run_sync(tools.call, request.name, request.arguments or {})
        except Refused as refusal:
            return types.CallToolResult(content=[types.TextContent(text=str(refusal))], is_error=True)
        return types.CallToolResult(content=[types.TextContent(text=text)])

    server: Server[Any] = Server(
        "ceosim", version=version("ceosim"), instructions=instructions, on_list_tools=list_tools, on_call_tool=call_tool
    )

    async def serve() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(serve)
