"""The files that run rally-lint in CI and in pre-commit."""

import json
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
    return fill(template, {"SOURCE": source or f"${SOURCE_VARIABLE}", "BRANCHES": inside_list})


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
