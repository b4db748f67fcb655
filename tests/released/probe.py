"""Answers questions about the rally-lint that this Python has installed, through its public names alone.

It runs as a script, so that it can be pointed at any installation. Input and output are JSON.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import re
import runpy
import shlex
import sys
from importlib.metadata import entry_points
from pathlib import Path

import rally_lint

# No help shows these.
HIDDEN_FLAGS = ["lsp --stdio"]


def run(line):
    """What `python -m rally_lint LINE` gives: the exit code, the output and the errors."""
    sys.argv = ["rally-lint", *shlex.split(line)]
    streams = [io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2)]
    status = 0
    with contextlib.redirect_stdout(streams[0]), contextlib.redirect_stderr(streams[1]):
        try:
            sys.exit(runpy.run_module("rally_lint.__main__")["main"]())
        except SystemExit as stop:
            status = stop.code or 0
    return [status, *(stream.buffer.getvalue().decode() for stream in streams)]


def commands(lines):
    return [run(line) for line in lines]


def command_surface(command=""):
    text = run(f"{command} --help")[1]
    usage, _, rest = text.partition("\n\n")
    options, _, subcommands = rest.partition("Options:\n")[2].partition("\nCommands:\n")
    name = f"rally-lint {command}".strip()
    yield f"command {name}"
    for choices in re.findall(r"[\[{]([\w-]+(?:\|[\w-]+)+)", usage):
        yield from (f"argument {name} {choice}" for choice in choices.split("|"))
    for spelling in re.findall(r"^  (-\S+(?: \S+)*)", options, re.MULTILINE):
        for flag in re.findall(r"(?<![\w|\[-])--?[\w-]+", spelling):
            yield f"flag {name} {flag}"
            for choices in re.findall(r"\[([\w-]+(?:\|[\w-]+)+)\]", spelling):
                yield from (f"value {name} {flag} {choice}" for choice in choices.split("|"))
    for subcommand in re.findall(r"^  (\S+)", subcommands, re.MULTILINE):
        yield from command_surface(f"{command} {subcommand}".strip())


def name_surface():
    for line in HIDDEN_FLAGS:
        if run(f"{line} --help")[0] == 0:
            yield f"flag rally-lint {line}"
    yield from (f"rule {line.split()[0]}" for line in run("rules")[1].splitlines() if line.strip())
    kinds = run("explain no-such-name")[2].partition("Kinds:")[2]
    yield from (f"kind {name}" for name in re.findall(r"[\w-]+", kinds))
    yield from (f"template {name}" for name in re.findall(r"`([\w-]+)`", run("new no-such-name")[2]))


def keys_in(schema, whole, path=""):
    if not isinstance(schema, dict):
        return
    if schema.get("$ref", "").startswith("#/$defs/"):
        yield from keys_in(whole["$defs"][schema["$ref"].removeprefix("#/$defs/")], whole, path)
    yield from (f"{path} = {value}" for value in schema.get("enum", []))
    for key, inner in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from keys_in(inner, whole, f"{path}.{key}")
    yield from keys_in(schema.get("items"), whole, f"{path}[]")
    yield from keys_in(schema.get("additionalProperties"), whole, f"{path}.*")


def schema_surface():
    """The published schemas are beside the package in a checkout, and inside it in a wheel."""
    package = Path(rally_lint.__file__).parent
    folder = next(folder for folder in (package / "_data/schemas", package.parent / "schemas") if folder.is_dir())
    described = {"config": "setting", "report": "key of a report", "baseline": "key of a baseline"}
    described |= {f"channel/{file.stem}": f"key of channel/{file.stem}" for file in folder.glob("channel/*.json")}
    for name, label in described.items():
        schema = json.loads((folder / f"{name}.json").read_text("utf-8"))
        yield from (f"{label} {key}" for key in keys_in(schema, schema))


def plugin_surface():
    (entry,) = entry_points(group="mkdocs.plugins", name="rally")
    yield f"plugin {entry.value}"
    for name, option in entry.load().config_scheme:
        yield f"plugin option {name}"
        if name == "reports":
            yield from (f"plugin report {report}" for report in option.default)
        else:
            yield f"plugin option {name} = {option.default!r}"


def parameters_of(name, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        is_required = parameter.default is parameter.empty
        yield f"api {name}({parameter.name})"
        if not is_required:
            yield f"api {name}({parameter.name}={parameter.default!r})"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"api {name}({parameter.name}) at position {position}"
    required = [one.name for one in inspect.signature(function).parameters.values() if one.default is one.empty]
    yield f"api {name} requires only {sorted(required)}"


def api_surface():
    for name in rally_lint.__all__:
        member = getattr(rally_lint, name)
        yield f"api {name}"
        if inspect.isclass(member) and issubclass(member, Exception):
            yield f"api {name} is an exception"
            continue
        yield from parameters_of(name, member)
        if inspect.isclass(member):
            yield from (f"api {name}.{field.name}" for field in dataclasses.fields(member))
            for attribute, value in inspect.getmembers(member):
                if not attribute.startswith("_"):
                    yield f"api {name}.{attribute}"
                    if inspect.isfunction(value):
                        yield from parameters_of(f"{name}.{attribute}", value)


def surface(_):
    return sorted({*command_surface(), *name_surface(), *schema_surface(), *plugin_surface(), *api_surface()})


def plain(value):
    if dataclasses.is_dataclass(value):
        return dataclasses.asdict(value)
    return str(value)


def api(calls):
    """The value of each expression, in which the package's public names may be used."""
    names = {name: getattr(rally_lint, name) for name in rally_lint.__all__}
    answers = []
    for call in calls:
        try:
            answers.append({"returns": eval(call, names)})
        except rally_lint.RallyError as error:
            answers.append({"raises": str(error)})
    return answers


if __name__ == "__main__":
    question = {"commands": commands, "surface": surface, "api": api}[sys.argv[1]]
    print(json.dumps(question(json.load(sys.stdin)), default=plain))
