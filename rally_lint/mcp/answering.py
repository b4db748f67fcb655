"""Turns one call into a result, or into an error that says how to mend the call."""

import json
import os
import re
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

from rally_lint.channel.types import Json
from rally_lint.errors import RallyError
from rally_lint.mcp.call import Call
from rally_lint.mcp.tool import Tool
from rally_lint.mcp.tools import checking, documents, memory, team, waiting
from rally_lint.ops.client_identity import Client, starting_folder
from rally_lint.ops.workspace import Workspace
from rally_lint.text.wording import printable, quote, safe_data, suggestion

TOOLS = {tool.name: tool for module in (waiting, checking, documents, memory, team) for tool in module.TOOLS}
_TYPES = {"string": "a string", "array": "a list of strings", "boolean": "true or false", "integer": "a whole number"}
# The command line's options whose arguments have other names here.
_ARGUMENT_FOR = {"reviewer": "as", "by user": "by_user"}
_MAX_ERROR = 2000


class Answerer:
    """`project` and `name` are what the server was started with."""

    def __init__(self, project: Path | None, name: str | None) -> None:
        self._project = project
        self._name = name

    def answer(self, tool_name: str, arguments: Json, client: Client) -> Json:
        """Raises only `RallyError`."""
        tool = TOOLS.get(tool_name)
        if tool is None:
            raise RallyError(f"There is no tool {quote(tool_name)}. {suggestion(tool_name, TOOLS)}")
        try:
            result = self._run(tool, arguments, client)
        except Exception as error:
            message = _in_tools_words(_message_of(error), tool)
            raise RallyError(_encodable(printable(message)[:_MAX_ERROR])) from None
        shown: Json = json.loads(_encodable(json.dumps(safe_data(result), ensure_ascii=False)))
        return shown

    def _run(self, tool: Tool, arguments: Json, client: Client) -> Json:
        # Some models fill in every argument, with nothing where they have nothing to say.
        given = {key: _without_blanks(value) for key, value in arguments.items() if not _is_blank(value)}
        problems = list(_problems(tool, given))
        if problems:
            raise RallyError(" ".join(problems))
        workspace = Workspace(self._project or starting_folder())
        with workspace.confined():
            call = Call(workspace, client, given.pop("workdir", None), given.pop("as", self._name))
            return tool.run(call, **given)


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _without_blanks(value: object) -> Any:
    """An empty path would mean the whole folder."""
    return [one for one in value if not _is_blank(one)] if isinstance(value, list) else value


def _problems(tool: Tool, given: Json) -> Iterator[str]:
    known = tool.schema["properties"]
    for key, value in given.items():
        if key not in known:
            yield f"`{tool.name}` has no argument {quote(key)}. {suggestion(key, known)}"
        elif not Draft202012Validator(known[key]).is_valid(value):
            yield f"`{key}` must be {_expected(known[key])}."
        elif any("\0" in one for one in (value if isinstance(value, list) else [str(value)])):
            yield f"`{key}` holds a NUL character. Take it out."
    for key in tool.required:
        if key not in given:
            yield f"`{key}` is missing: {known[key]['description']}"


def _expected(schema: Json) -> str:
    if "enum" in schema:
        return " or ".join(map(json.dumps, schema["enum"]))
    if "minimum" in schema:
        return f"{_TYPES[schema['type']]}, {schema['minimum']} or more"
    return _TYPES[schema["type"]]


def _message_of(error: Exception) -> str:
    if isinstance(error, RallyError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'} could not be used: {error.strerror or error}."
    if os.environ.get("RALLY_LINT_DEBUG"):
        traceback.print_exception(error)
    return f"Internal error ({type(error).__name__}). Please report it, with the server's log under RALLY_LINT_DEBUG=1."


def _in_tools_words(message: str, tool: Tool) -> str:
    """The operations name the command line's options. Where the tool has such an argument, this names that."""

    def argument(option: re.Match[str]) -> str:
        name = _ARGUMENT_FOR.get(option[1], option[1].replace("-", "_"))
        return f"`{name}`" if name in tool.schema["properties"] else option[0]

    return re.sub(r"`--(by user|[a-z-]+)(?: [A-Z]+)?`", argument, message)


def _encodable(text: str) -> str:
    """A file's name need not be UTF-8, and the protocol's messages must be."""
    return text.encode(errors="replace").decode()
