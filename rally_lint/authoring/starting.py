"""What `init` adds to a project. It never replaces a file."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from importlib import metadata

from rally_lint.conventions.protection import Guard
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.reporting import report_on
from rally_lint.lint.run import LintRun
from rally_lint.own_files import BASELINE, CONFIG_FILE
from rally_lint.project.baseline import Baseline
from rally_lint.project.config import config_table
from rally_lint.project.parsing import parse_files
from rally_lint.project.project import Project
from rally_lint.resources import TEMPLATES
from rally_lint.results import Report
from rally_lint.rules.registry import BY_NAME
from rally_lint.templates import fill
from rally_lint.text.paths import is_readme
from rally_lint.text.patterns import lazy
from rally_lint.text.wording import counted

_LAYOUT_RULES = ("missing-section", "missing-field", "invalid-value", "unrecognised-document")
_LIKELY_FOLDERS = {"handoff": r"hand-?offs?", "review": r"reviews"}
_LIKELY_LOG = lazy(r"(?:^|/)decisions(?:[-_]log)?\.md$", re.IGNORECASE)


@dataclass
class Plan:
    files: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def plan_for(project: Project, ci: str | None, *, pre_commit: bool, source: str | None) -> Plan:
    plan = Plan()
    documents = (one for parsed in parse_files(project, project.layout.checked_files) for one in parsed.documents)
    kinds = Counter(one.kind.name for one in documents if not one.is_instruction)
    paths, logs = _likely_paths(project), _unprotected_logs(project)
    if (
        kinds
        or paths
        or any(project.layout.classify(path).project is not None for path in project.layout.checked_files)
    ):
        plan.notes.append(
            "Recognised: "
            + (", ".join(f"{count} {kind}" for kind, count in kinds.most_common()) or "none in the protocol's layouts")
            + "."
        )
        _adopt(plan, project, paths, logs)
    else:
        plan.files |= {
            f".ai/{file.name}": file.read_text("utf-8") for file in sorted((TEMPLATES / "starter").iterdir())
        }
        plan.notes += [
            "There is no memory, handoff or other record of the protocol yet, so these are starter files.",
            "Add your rules to .ai/SYSTEM.md before you commit it. After that, a change to it needs an amendment.",
        ]
    if logs:
        plan.notes.append(
            f"Not protected: {', '.join(logs)}. If such a file may only be added to, put this in {CONFIG_FILE}:"
        )
        plan.notes.append(f"    {_append_only(logs)}")
    source = source or _installed_from()
    if ci:
        _add_ci(plan, project, ci, source)
    if pre_commit:
        _add(plan, project, ".pre-commit-config.yaml", _pre_commit(source))
    return plan


def _add(plan: Plan, project: Project, path: str, text: str) -> None:
    if not project.tree.exists(path):
        plan.files[path] = text
    elif b"rally-lint" not in (project.tree.read_optional(path) or b""):
        plan.notes += [
            f"{path} exists, and is left as it is. Add this to it:",
            *(f"    {line}" for line in text.splitlines()),
        ]


def _likely_paths(project: Project) -> dict[str, list[str]]:
    folders = {
        path.rpartition("/")[0]
        for path in project.layout.checked_files
        if not project.layout.classify(path).holds and not is_readme(path)
    }
    found = {
        kind: [
            f"{folder}/*.md"
            for folder in sorted(folders)
            if re.fullmatch(name, folder.rpartition("/")[2], re.IGNORECASE) and "skills/" not in folder
        ]
        for kind, name in _LIKELY_FOLDERS.items()
    }
    return {kind: paths for kind, paths in found.items() if paths}


def _unprotected_logs(project: Project) -> list[str]:
    """Outside `.ai/`, only the dated entries of an AGENT_MEMORY.md are protected, and it may have none."""
    likely = (
        path
        for path in project.layout.checked_files
        if _LIKELY_LOG.search(path) or project.layout.classify(path).may_be
    )
    return [
        parsed.source.path
        for parsed in parse_files(project, likely)
        if not parsed.of_kind("memory")
        and project.settings.layout.classify(parsed.source.path).protection in (None, Guard.DATED_ENTRIES)
    ]


def _append_only(paths: list[str]) -> str:
    return f"append-only = {json.dumps(paths, ensure_ascii=False)}"


def _check_with(project: Project, config: str | None) -> Report:
    trial = project.with_unsaved({CONFIG_FILE: config.encode()} if config else {})
    return report_on(LintRun(trial, CheckOptions(no_baseline=True)))


def _adopt(plan: Plan, project: Project, paths: dict[str, list[str]], logs: list[str]) -> None:
    config = None
    if not config_table(project.tree.read_optional)[1] and not project.tree.exists(CONFIG_FILE):
        kinds = "".join(
            f"\n[kinds.{kind}]\npaths = {json.dumps(globs, ensure_ascii=False)}\n" for kind, globs in paths.items()
        )
        strict = _check_with(project, kinds)
        misfits = {found.path for found in strict.diagnostics if found.rule in _LAYOUT_RULES}
        is_relaxed = bool(misfits) and 4 * len(misfits) >= strict.files
        hint = f"# If these may only be added to:\n# {_append_only(logs)}\n" if logs else ""
        plan.files[CONFIG_FILE] = config = f'profile = "{"relaxed" if is_relaxed else "protocol"}"\n{hint}{kinds}'
        if is_relaxed:
            plan.notes.append(
                "Your documents have layouts of their own, so the profile is relaxed. `rally-lint schema "
                "infer FILE...` enforces yours."
            )
    soft = [found for found in _check_with(project, config).diagnostics if not BY_NAME[found.rule].is_guard]
    if soft and not project.tree.exists(BASELINE):
        plan.files[BASELINE] = Baseline().rewritten(soft, lambda _key: True)
        plan.notes.append(
            f"The baseline hides {counted(len(soft), 'finding')} for now. `rally-lint --no-baseline` shows them."
        )


def _installed_from() -> str | None:
    """The git address that pip recorded, if others can reach it too."""
    try:
        origin = json.loads(metadata.distribution("rally-lint").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    is_shared = "vcs_info" in origin and not origin["url"].startswith("file:")
    return f"{origin['url']}@{origin['vcs_info']['commit_id']}" if is_shared else None


def _add_ci(plan: Plan, project: Project, service: str, source: str | None) -> None:
    variable = "$RALLY_LINT_SOURCE"
    branch = (project.git and project.git.answer("symbolic-ref", "--short", "refs/remotes/origin/HEAD")) or ""
    branches = [branch.partition("/")[2]] if branch else ["main", "master"]
    text = fill(
        (TEMPLATES / "ci" / f"{service}.yml").read_text("utf-8"),
        {"SOURCE": source or variable, "BRANCHES": json.dumps(branches)[2:-2]},
    )
    _add(plan, project, ".github/workflows/rally-lint.yml" if service == "github" else ".gitlab-ci.yml", text)
    if source is None:
        plan.notes.append(
            f"Set the CI variable {variable[1:]} to rally-lint's git address, as URL@REV, or pass `--source`."
        )


def _pre_commit(source: str | None) -> str:
    address, _, revision = (source or "").rpartition("@")
    if "://" in address and "/" not in revision:
        return (
            f"repos:\n  - repo: {json.dumps(address)}\n    rev: {json.dumps(revision)}\n    hooks:\n      - id: "
            "rally-lint\n"
        )
    return (TEMPLATES / "ci" / "pre-commit.yml").read_text("utf-8")
