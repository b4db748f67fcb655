"""Finds an access token that a write would put in an agents' file."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rally_lint.errors import RallyError, UnreadableError
from rally_lint.ops.write_results import results_of
from rally_lint.ops.writes import Write
from rally_lint.project.project import Project
from rally_lint.text.secrets import added_tokens, tokens_in


@dataclass(frozen=True, kw_only=True)
class NewToken:
    path: str
    # Such as "a GitHub token".
    name: str


def new_token(project: Project, writes: Sequence[Write], command: str = "") -> NewToken | None:
    """A token that the file has already is not new, so a write may keep it, move it or take it out.

    Where the text that a shell `command` writes is not known, the command itself is searched.
    """
    results = results_of(project, writes)
    texts = {path: text for path, text in results.texts.items() if text and path not in results.discarded}
    texts |= dict.fromkeys(results.assumed | results.unknown, command)
    # Moving a file takes its tokens along, and adds none.
    moved = [path for path, text in results.texts.items() if text is None]
    with_token = {path: text for path, text in texts.items() if tokens_in(text)}
    if not with_token:
        return None
    # A new file may be the first sign of its convention.
    layout = project.with_unsaved({path: b"" for path in texts if not project.tree.exists(path)}).layout
    for path, text in with_token.items():
        about = layout.classify(path)
        if not (about.role or about.kind or about.protection):
            continue
        added = added_tokens("\n".join(_text_now(project, one) for one in [path, *moved]), text)
        if added and _is_rule_on(project):
            return NewToken(path=path, name=added[0].name)
    return None


def _is_rule_on(project: Project) -> bool:
    # Most writes have no token, and need none of the rules.
    from rally_lint import engine
    from rally_lint.rules.unsafe_text import secret

    return engine.level_of(secret, project.settings) != "off"


def without_redactions(project: Project, writes: Sequence[Write], command: str) -> list[Write]:
    """Leaves out an edit such as `sed -i s/TOKEN/gone/ FILE`, which takes a token out of the file.

    Its result is not known, so the guard would assume the worst. What it did is checked afterwards.
    """
    tokens = [command[token.start : token.end] for token in tokens_in(command)]
    replaced = [token for token in tokens if re.search(rf"s([/|#,@]){re.escape(token)}\1", command)]

    def is_redaction(write: Write) -> bool:
        with suppress(RallyError):
            path = project.relative(Path(write.path))
            return any(token in _text_now(project, path) for token in replaced)
        return False

    return [write for write in writes if write.is_content_known or not is_redaction(write)]


def _text_now(project: Project, path: str) -> str:
    with suppress(FileNotFoundError, UnreadableError):
        return project.tree.source(path).text
    return ""
