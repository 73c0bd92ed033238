"""Shows, without pagewalk, that the Python SDK calls a task-only tool as a plain call."""
import json
import sys

TOOL = {"name": "slow", "inputSchema": {"type": "object"}, "execution": {"taskSupport": "required"}}
HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {"tools": {}, "tasks": {"requests": {"tools": {"call": {}}}}},
    "serverInfo": {"name": "task-only", "version": "1"},
}


def serve():
    for line in sys.stdin:
        request = json.loads(line)
        if "id" not in request:
            continue
        how = "as a task" if "task" in request.get("params", {}) else "without a task"
        results = {
            "initialize": HELLO,
            "tools/list": {"tools": [TOOL]},
            "tools/call": {"content": [{"type": "text", "text": f"the call arrived {how}"}]},
        }
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": results[request["method"]]}), flush=True)


async def call():
    from mcp import ClientSession, StdioServerParameters, stdio_client

    server = StdioServerParameters(command=sys.executable, args=[__file__, "serve"])
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        await session.list_tools()
        print((await session.call_tool("slow", {})).content[0].text)


if sys.argv[1:] == ["serve"]:
    serve()
else:
    import anyio

    anyio.run(call)
