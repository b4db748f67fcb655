"""Reads a team's own schema."""

import json
import posixpath
from collections.abc import Callable

from rally_lint.errors import RallyError, UnreadableError
from rally_lint.project.validity import require_valid
from rally_lint.resources import Schema
from rally_lint.text.encoding import decode
from rally_lint.text.wording import shorten


def parse_team_schema(path: str, read: Callable[[str], bytes | None]) -> Schema:
    try:
        return _parsed(read(posixpath.normpath(path.replace("\\", "/"))))
    except UnreadableError as error:
        problem = f"was not read, because {error.reason}."
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON: {error.msg.lower()}, on line {error.lineno}."
    except (RecursionError, ValueError):
        problem = "is nested too deeply, or has a number that is too long."
    except RallyError as error:
        problem = str(error)
    raise RallyError(f"the schema `{shorten(path, 200)}` {problem}")


def _parsed(data: bytes | None) -> Schema:
    if data is None:
        raise RallyError("does not exist. Give its path from the repository's root.")
    written = json.loads(decode(data))
    if not isinstance(written, dict):
        raise RallyError("is not a JSON object.")
    # Every schema is read as 2020-12, and its references as its own.
    schema = {key: value for key, value in written.items() if key not in ("$schema", "$id")}
    require_valid("schema", schema)
    return schema
