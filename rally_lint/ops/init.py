"""Works out what setting a project up adds to it. No file is ever replaced."""

from rally_lint.authoring import adoption_notes, ci_files, config_text
from rally_lint.authoring.survey import Survey, survey
from rally_lint.disk.editing import Draft
from rally_lint.lint.options import CheckOptions
from rally_lint.ops.check import check
from rally_lint.ops.plan import Plan
from rally_lint.own_files import BASELINE, CONFIG_FILE
from rally_lint.project.baseline import Baseline
from rally_lint.project.config import config_table
from rally_lint.project.project import Project
from rally_lint.resources import TEMPLATES
from rally_lint.results import Part, Report
from rally_lint.rules.registry import BY_NAME
from rally_lint.text.wording import counted

_STARTERS = {"memory": "AGENT_MEMORY.md", "current-task": "CURRENT_TASK.md", "system": "SYSTEM.md"}
# These report a document that is laid out otherwise than our template.
_LAYOUT_RULES = ("missing-section", "missing-field", "invalid-value", "unrecognised-document")
# If this share of the files or more is laid out otherwise, the team has layouts of its own.
_OWN_LAYOUT_SHARE = 1 / 4
# What these report does harm for as long as it stays, so someone must look at it first.
_NEVER_HIDDEN = ("secret", "hidden-text")


def init(
    project: Project,
    *,
    ci: str | None = None,
    pre_commit: bool = False,
    source: str | None = None,
    starter: bool = False,
    guard_logs: bool = False,
) -> Plan:
    """`ci` names a service. `source` is the git address from which it and pre-commit install rally-lint.

    `starter` asks for the protocol's starter files, even beside documents that are there. `guard_logs` lets it set
    `guard-logs` in a configuration that exists, which it otherwise leaves alone.
    """
    project.require(Part.REPOSITORY, Part.CONFIGURATION)
    found, setup = survey(project), _Setup(project)
    has_documents = found.follows_protocol or bool(found.rivals)
    setup.notes += adoption_notes.what_was_found(found.others)
    if has_documents:
        setup.adopt(found, guard_logs=guard_logs)
    else:
        setup.notes.append(
            "There is no memory, handoff or other record of the protocol yet, so these are starter files."
        )
        if not config_table(project.tree.read_optional).table:
            setup.add(CONFIG_FILE, config_text.for_new_project())
    if starter or not has_documents:
        setup.start()
    elif not found.follows_protocol:
        setup.notes.append("No starter files were added beside these. `rally-lint init --starter` adds them.")
    if found.unprotected_logs:
        names = ", ".join(found.unprotected_logs)
        setup.notes += [
            f"Not protected: {names}. If such a file may only be added to, put this in {CONFIG_FILE}:",
            f"    {config_text.setting('append-only', found.unprotected_logs)}",
        ]
    source = source or ci_files.installed_from()
    if ci:
        setup.add_or_advise(ci_files.JOB_FILES[ci], ci_files.job(project, ci, source))
    if ci and source is None:
        setup.notes.append(
            f"Set the CI variable {ci_files.SOURCE_VARIABLE} to rally-lint's git address, as URL@REV, "
            "or pass `--source`."
        )
    if pre_commit:
        setup.add_or_advise(ci_files.PRE_COMMIT_FILE, ci_files.pre_commit(source))
    return Plan(drafts=setup.drafts, notes=setup.notes)


class _Setup:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.drafts: list[Draft] = []
        self.notes: list[str] = []

    def add(self, path: str, text: str) -> None:
        if not self.project.tree.exists(path):
            draft = Draft(self.project.root, path)
            draft.replace_text(text)
            self.drafts.append(draft)

    def add_or_advise(self, path: str, text: str) -> None:
        self.add(path, text)
        present = self.project.tree.read_optional(path)
        if present is not None and b"rally-lint" not in present:
            self.notes += ci_files.advice(path, text, present.decode(errors="replace"))

    def start(self) -> None:
        paths = {kind: self.project.layout.path_for(kind, name.removesuffix(".md")) for kind, name in _STARTERS.items()}
        for kind, name in _STARTERS.items():
            self.add(paths[kind] or name, (TEMPLATES / "starter" / name).read_text("utf-8"))
        if any(draft.path == paths["system"] for draft in self.drafts):
            self.notes.append(
                f"Add your rules to {paths['system']} before you commit it. "
                "After that, a change to it needs an amendment."
            )

    def adopt(self, found: Survey, *, guard_logs: bool) -> None:
        if found.follows_protocol:
            counts = ", ".join(f"{count} {kind}" for kind, count in found.kinds.most_common())
            self.notes.append(f"Recognised: {counts}." if counts else "Recognised: none in the protocol's layouts.")
        config_file, table = config_table(self.project.tree.read_optional)
        config, guarded = None, self.project.settings.conventions.guarded
        if not (table or self.project.tree.exists(CONFIG_FILE)):
            guarded = tuple(one.name for one in found.rivals if one.has_logs)
            config = self._add_config(found, guarded)
        elif guard_logs:
            guarded = self._guard_in(config_file, guarded, found)
        if found.rivals:
            self.notes += adoption_notes.what_is_guarded(found.rivals, guarded, config_file)
        if not self.project.tree.exists(BASELINE):
            self._add_baseline(self._check_with(config))

    def _add_config(self, found: Survey, guarded: tuple[str, ...]) -> str:
        comments = []
        if found.unprotected_logs:
            comments = ["If these may only be added to:", config_text.setting("append-only", found.unprotected_logs)]
        if found.follows_protocol:
            profile = self._fitting_profile(found)
        else:
            profile = None
            comments += ["Other findings are warnings. To make one fail the check:", 'rules.dead-path = "error"']
        config = config_text.new_config(profile, found.likely_paths, comments, guarded)
        self.add(CONFIG_FILE, config)
        return config

    def _guard_in(self, config_file: str, guarded: tuple[str, ...], found: Survey) -> tuple[str, ...]:
        """Gives the conventions that are guarded afterwards."""
        more = [one.name for one in found.rivals if one.has_logs and one.name not in guarded]
        if more:
            draft = Draft(self.project.root, config_file)
            draft.replace_text(config_text.with_guarded_logs(draft.source.text, config_file, more))
            self.drafts.append(draft)
        return (*guarded, *more)

    def _fitting_profile(self, found: Survey) -> str:
        strict = self._check_with(config_text.new_config("protocol", found.likely_paths))
        misfits = {one.path for one in strict.diagnostics if one.rule in _LAYOUT_RULES}
        # Another convention's files fit no template of ours, and are not meant to.
        own_files = strict.files - sum(len(paths) for one in found.others for paths in one.files.values())
        if not misfits or len(misfits) < _OWN_LAYOUT_SHARE * own_files:
            return "protocol"
        self.notes.append(
            "Your documents have layouts of their own, so the profile is relaxed. "
            "`rally-lint schema infer FILE...` enforces yours."
        )
        return "relaxed"

    def _add_baseline(self, report: Report) -> None:
        urgent = [found for found in report.diagnostics if found.rule in _NEVER_HIDDEN]
        baselinable = [
            found
            for found in report.diagnostics
            if not BY_NAME[found.rule].is_guard and found.rule not in _NEVER_HIDDEN
        ]
        if baselinable:
            self.add(BASELINE, Baseline().rewritten(baselinable, lambda _key: True))
            hidden = counted(len(baselinable), "finding")
            self.notes.append(f"The baseline hides {hidden} for now. `rally-lint --no-baseline` shows them.")
        if urgent:
            self.notes.append(f"Not hidden: {counted(len(urgent), 'finding')} of tokens or invisible text.")

    def _check_with(self, config: str | None) -> Report:
        project = self.project.with_unsaved({CONFIG_FILE: config.encode()}) if config else self.project
        return check(project, (), CheckOptions(no_baseline=True))
