"""The official Python SDK as a worker: pagewalk check --worker "python worker.py"."""
import json
import sys
from contextlib import ExitStack, asynccontextmanager
from importlib.metadata import version

from anyio.from_thread import start_blocking_portal
from mcp import ClientSession, StdioServerParameters, stdio_client, types

changes = 0


async def on_message(message):
    global changes
    changes += isinstance(getattr(message, "root", None), types.ToolListChangedNotification)


@asynccontextmanager
async def open_session(stdio):
    async with stdio_client(StdioServerParameters(**stdio)) as streams:
        async with ClientSession(*streams, message_handler=on_message) as session:
            await session.initialize()
            yield session


async def list_tools(session):
    """The SDK fetches one page a call. This loop is right, so each finding is the SDK's own."""
    if session.get_server_capabilities().tools is None:
        return []
    tools, cursor = {}, None
    for _ in range(2000):
        before = changes
        page = await session.list_tools(params=types.PaginatedRequestParams(cursor=cursor))
        if changes != before:
            tools, cursor = {}, None
            continue
        for tool in page.tools:
            if tool.name in tools:
                raise ValueError(f"{tool.name!r} is listed twice")
            tools[tool.name] = tool.model_dump(include={"name", "description", "inputSchema", "outputSchema"})
        if (cursor := page.nextCursor) is None:
            return list(tools.values())
    raise ValueError("the list does not end")


with start_blocking_portal() as portal, ExitStack() as connection:
    for line in sys.stdin:
        request = json.loads(line)
        op, answer = request["op"], {"id": request["id"]}
        try:
            if op == "hello":
                answer["value"] = {"name": f"python mcp {version('mcp')}", "ops": ["call"]}
            elif op == "connect":
                session = connection.enter_context(portal.wrap_async_context_manager(open_session(request["stdio"])))
            elif op == "list":
                answer["value"] = portal.call(list_tools, session)
            elif op == "call":
                portal.call(session.call_tool, request["name"], request["args"])
            elif op == "close":
                connection.close()
        except Exception as error:
            answer["error"] = str(error) or type(error).__name__
        print(json.dumps(answer), flush=True)
