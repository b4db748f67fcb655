"""Finds the schemas, templates and protocol pages, in a wheel or in a checkout."""

import json
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent
DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent
SCHEMAS = DATA / "schemas"
TEMPLATES = DATA / "docs" / "templates"
PROTOCOL_PAGES = DATA / "docs" / "protocol"

Schema = dict[str, Any]


@cache
def load_schema(name: str) -> Schema:
    schema: Schema = json.loads((SCHEMAS / f"{name}.json").read_text("utf-8"))
    return schema
