"""Calls one tool of `rally-lint mcp` as a host would: python call_tool.py CLIENT TOOL [JSON]"""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters
from mcp.types import Implementation


async def main(client_name: str, tool: str, arguments: str = "{}") -> None:
    server = StdioServerParameters(command="rally-lint", args=["mcp"], env=dict(os.environ))
    async with Client(server, client_info=Implementation(name=client_name, version="1")) as client:
        result = await client.call_tool(tool, json.loads(arguments))
    print(result.content[0].text if result.is_error else json.dumps(result.structured_content, indent=2))


asyncio.run(main(*sys.argv[1:]))
