"""Drives an MCP server with the official Python SDK, as drive.mjs does with the TypeScript one."""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters


def say(value):
    print(json.dumps(value), flush=True)


async def call(client, name, arguments):
    progress = []

    async def on_progress(done, total, message):
        progress.append(done)

    result = await client.call_tool(name, arguments, progress_callback=on_progress)
    return result.model_dump(mode="json", by_alias=True) | {"progress": progress}


async def main(mode, command, *args):
    async with Client(StdioServerParameters(command=command, args=list(args)), mode=mode) as client:
        tools = (await client.list_tools()).tools
        say({"revision": client.protocol_version, "tools": [tool.name for tool in tools]})
        while line := await asyncio.to_thread(sys.stdin.readline):
            say(await call(client, **json.loads(line)))


asyncio.run(main(*sys.argv[1:]))
