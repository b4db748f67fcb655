"""Checks the files of a channel against their schemas."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from rally_lint import engine
from rally_lint.channel import data
from rally_lint.channel.file_names import schema_name
from rally_lint.channel.folder.contents import records_in
from rally_lint.resources import load_schema
from rally_lint.results import Diagnostic
from rally_lint.rules.channel import DamagedRecord
from rally_lint.settings import Settings
from rally_lint.text.source import Source
from rally_lint.text.wording import shorten
from rally_lint.validation.expectation import expectation
from rally_lint.validation.validator import errors_of

_MAX_FINDINGS = 100


def check_channel(root: Path, named: Path, channel: Path, settings: Settings) -> tuple[list[Diagnostic], int, int]:
    """The findings, and the numbers of files and of records."""
    found: list[Diagnostic] = []
    files = records = 0
    candidates = sorted(named.rglob("*")) if named.is_dir() else [named]
    for file in candidates:
        schema = schema_name(file.relative_to(channel).as_posix())
        if schema is None or not file.is_file() or file.is_symlink():
            continue
        files += 1
        in_file: list[Diagnostic] = []
        for line, content in records_in(file):
            records += 1
            if len(in_file) < _MAX_FINDINGS:
                findings = _check_record(file.relative_to(root).as_posix(), content, schema, settings)
                in_file += [replace(one, line=line, end_line=line) for one in findings]
        found += in_file
    return found, files, records


def _check_record(path: str, content: bytes, schema: str, settings: Settings) -> list[Diagnostic]:
    problem = _problem_in(content, schema)
    if problem is None:
        return []
    first_line = content[:200].decode(errors="replace").strip().partition("\n")[0]
    return engine.lint_damaged_record(DamagedRecord(Source(path, first_line), problem), settings)


def _problem_in(content: bytes, schema: str) -> str | None:
    value = content.decode(errors="replace").strip() if schema == "revision" else data.parsed(content)
    if value is None:
        return "it is not a whole JSON object"
    error: Any = next(errors_of(value, load_schema(f"channel/{schema}")), None)
    if error is None:
        return None
    where = shorten(".".join(map(str, error.absolute_path)), 60)
    if error.validator == "required":
        key = next(key for key in error.validator_value if key not in error.instance)
        return f"it has no `{where}.{key}`" if where else f"it has no `{key}`"
    subject = f"`{where}`" if where else "it"
    return f"{subject} {expectation(error)[0]}"
