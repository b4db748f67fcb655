"""What a tool is, and the pieces that its arguments and its result are made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rally_lint.channel.types import Json
from rally_lint.results import Diagnostic

T = TypeVar("T")
# A result goes into a model's context, where every item costs.
MAX_ITEMS = 20


def finding_text(found: Diagnostic) -> str:
    return f"{found.message} ({found.rule}). {found.help}"


def text(description: str, **more: Any) -> Json:
    return {"type": "string", "description": description, **more}


def texts(description: str) -> Json:
    return {"type": "array", "items": {"type": "string"}, "description": description}


def flag(description: str) -> Json:
    return {"type": "boolean", "description": description}


def number(description: str, **more: Any) -> Json:
    return {"type": "integer", "description": description, **more}


@dataclass(frozen=True)
class Tool:
    """`run` takes a `Call` and the arguments. Its name is the tool's, and its docstring is what the model reads."""

    run: Callable[..., Json]
    arguments: Mapping[str, Json] = field(default_factory=dict)
    required: Sequence[str] = ()
    only_reads: bool = False
    # Whether it matters who calls.
    is_personal: bool = True

    @property
    def name(self) -> str:
        return self.run.__name__.removesuffix("_tool")

    @property
    def description(self) -> str:
        return " ".join((self.run.__doc__ or "").split())

    @property
    def schema(self) -> Json:
        properties = {**self.arguments, "workdir": text("Another worktree or package to work in.")}
        if self.is_personal:
            properties["as"] = text("Your own name, only if you were given one.")
        schema: Json = {"type": "object", "properties": properties, "additionalProperties": False}
        if self.required:
            schema["required"] = list(self.required)
        return schema


def some(key: str, items: Sequence[T], shown: Callable[[T], object] = str, limit: int = MAX_ITEMS) -> Json:
    """The first items under `key`, and how many more there are."""
    result: Json = {key: [shown(item) for item in items[:limit]]}
    if len(items) > limit:
        result[f"more_{key}"] = len(items) - limit
    return result


def without_empty(data: Json) -> Json:
    return {key: value for key, value in data.items() if value not in (None, "", [], ())}
