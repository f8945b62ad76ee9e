"""Reads { mode, server, calls } from its argument, and prints what the official client got."""

import asyncio
import json
import sys

from mcp import Client, MCPError, StdioServerParameters


def plain(model):
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


async def main(mode, server, calls):
    target = server if isinstance(server, str) else StdioServerParameters(**server)
    results, progress = {}, []

    async def on_progress(_done, _total, message):
        progress.append(message)

    async with Client(target, mode=mode) as client:
        tools = {tool.name: plain(tool) for tool in (await client.list_tools()).tools}
        for label, (name, arguments) in calls.items():
            try:
                result = await client.call_tool(name, arguments, progress_callback=on_progress)
                results[label] = plain(result)
            except MCPError as error:
                results[label] = {"error": error.code}
        version = client.protocol_version
    print(json.dumps({"version": version, "tools": tools, "results": results, "progress": progress}))


asyncio.run(main(**json.loads(sys.argv[1])))
