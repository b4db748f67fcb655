"""The SDK's own client, which starts the real server as a host does."""

import json
import os
from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from tests.support import PROGRAM

CLAUDE = "claude-code"
CODEX = "codex-mcp-client"


class Connection:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client
        self.meta = None

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def start(self, tool, arguments):
        return self.portal.start_task_soon(partial(self.client.call_tool, tool, arguments, meta=self.meta))

    def __call__(self, tool, **arguments):
        result = self.start(tool, arguments).result()
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def error(self, tool, **arguments):
        result = self.start(tool, arguments).result()
        assert result.is_error, result.content[0].text
        return result.content[0].text

    def follow(self, item, **more):
        """Makes the call that an item of `next` gives."""
        return self(item["call"]["tool"], **item["call"]["arguments"], **more)


@contextmanager
def connected(folder, host=CLAUDE, *options, env=None, mode="auto"):
    environment = os.environ | {"RALLY_LINT_DEBUG": "1"} | (env or {})
    server = StdioServerParameters(command=str(PROGRAM), args=["mcp", *options], cwd=folder, env=environment)
    client = Client(server, client_info=Implementation(name=host, version="1"), mode=mode, read_timeout_seconds=120)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Connection(portal, client)
