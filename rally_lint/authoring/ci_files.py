"""The files that run rally-lint in CI and in pre-commit."""

import json
import re
from importlib import metadata

from rally_lint.project.project import Project
from rally_lint.resources import TEMPLATES
from rally_lint.templates import fill

JOB_FILES = {"github": ".github/workflows/rally-lint.yml", "gitlab": ".gitlab-ci.yml"}
PRE_COMMIT_FILE = ".pre-commit-config.yaml"
# The job installs from this variable when no address is known.
SOURCE_VARIABLE = "RALLY_LINT_SOURCE"


def installed_from() -> str | None:
    """The git address that pip recorded, if others can reach it too."""
    try:
        origin = json.loads(metadata.distribution("rally-lint").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    if "vcs_info" not in origin or origin["url"].startswith("file:"):
        return None
    return f"{origin['url']}@{origin['vcs_info']['commit_id']}"


def job(project: Project, service: str, source: str | None) -> str:
    default = project.git.answer("symbolic-ref", "--short", "refs/remotes/origin/HEAD") if project.git else None
    branches = [default.partition("/")[2]] if default else ["main", "master"]
    # The template has the list's brackets and outer quotes.
    inside_list = json.dumps(branches)[2:-2]
    template = (TEMPLATES / "ci" / f"{service}.yml").read_text("utf-8")
    text = fill(template, {"SOURCE": source or f"${SOURCE_VARIABLE}", "BRANCHES": inside_list})
    if not project.tree.exists(JOB_FILES[service]):
        # In a new file it is the only job, so it needs an ordinary stage.
        return re.sub(r"  #.*\n  stage: \.post\n", "  stage: test\n", text)
    return text


def advice(path: str, text: str, present: str) -> list[str]:
    """How to add a new file's text to the one that is there. YAML keeps only the last of two equal keys."""
    says, lines = "Add this to it:", text.splitlines()
    if path == PRE_COMMIT_FILE and re.search(r"(?m)^repos:", present):
        says = "Add this item to its `repos` list:"
        first_item = re.search(r"(?m)^( *)- +repo:", present)
        indent = first_item[1] if first_item else "  "
        lines = [indent + line.removeprefix("  ") for line in lines[1:]]
    elif path == JOB_FILES["gitlab"] and re.search(r"(?m)^workflow:", present):
        says = "Make sure that its `workflow` rules allow merge request pipelines, and add this to it:"
        lines = lines[lines.index("rally-lint:") :]
    return [f"{path} exists, and is left as it is. {says}", *(f"    {line}" for line in lines)]


def pre_commit(source: str | None) -> str:
    """With no address and revision to install from, it runs the rally-lint on PATH."""
    address, _, revision = (source or "").rpartition("@")
    if "://" not in address or "/" in revision:
        return (TEMPLATES / "ci" / "pre-commit.yml").read_text("utf-8")
    lines = [
        "repos:",
        f"  - repo: {json.dumps(address)}",
        f"    rev: {json.dumps(revision)}",
        "    hooks:",
        "      - id: rally-lint",
    ]
    return "\n".join(lines) + "\n"
