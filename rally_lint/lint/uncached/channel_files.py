"""Checks the files of a channel against their schemas."""

from dataclasses import replace
from pathlib import Path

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
    for file in sorted(named.rglob("*")) if named.is_dir() else [named]:
        schema = schema_name(file.relative_to(channel).as_posix())
        if schema is None or not file.is_file() or file.is_symlink():
            continue
        files, before = files + 1, len(found)
        for number, content in records_in(file):
            records += 1
            if len(found) - before < _MAX_FINDINGS and (fault := _fault(content, schema)):
                line = Source(
                    file.relative_to(root).as_posix(), content[:200].decode(errors="replace").strip().partition("\n")[0]
                )
                findings = engine.lint_damaged_record(DamagedRecord(line, fault), settings)
                found += [replace(one, line=number, end_line=number) for one in findings]
    return found, files, records


def _fault(content: bytes, schema: str) -> str | None:
    value = content.decode(errors="replace").strip() if schema == "revision" else data.parsed(content)
    if value is None:
        return "it is not a whole JSON object"
    for error in errors_of(value, load_schema(f"channel/{schema}")):
        where = shorten(".".join(map(str, error.absolute_path)), 60)
        if (
            error.validator == "required"
            and isinstance(error.validator_value, list)
            and isinstance(error.instance, dict)
        ):
            return (
                "it has no "
                f"`{where}{'.' * bool(where)}{next(key for key in error.validator_value if key not in error.instance)}`"
            )
        return f"{f'`{where}`' if where else 'it'} {expectation(error)[0]}"
    return None
