"""Works out what a git command that discards changes would do to the protected files. Git itself matches the paths."""

import os
from pathlib import Path

from rally_lint.disk.git import Git
from rally_lint.errors import RallyError
from rally_lint.ops.writes import Discard, Write
from rally_lint.project.commits import text_of
from rally_lint.project.project import Project

# While one of these is there, the files hold another commit's text, and discarding that loses nothing.
_UNFINISHED = ("MERGE_HEAD", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")


def writes_of(project: Project, folder: str, discard: Discard) -> list[Write]:
    """`folder` is where the command runs. One that git would refuse writes nothing."""
    git = project.git
    if git is None or not os.path.isdir(folder):
        return []
    try:
        if discard.untracked is not None:
            texts = _cleaned(project, git, folder, discard)
        else:
            texts = _restored(project, git, folder, discard)
    except RallyError:
        return []
    return [_write(project.root / path, text, discard) for path, text in texts.items()]


def _write(file: Path, text: str | None, discard: Discard) -> Write:
    return Write(str(file), lambda _: text, discard=discard)


def _listed(git: Git, folder: str, options: list[str], patterns: list[str]) -> list[str]:
    """From the root."""
    arguments = ("--no-literal-pathspecs", "-C", folder, "ls-files", "-z", "--full-name", *options, "--", *patterns)
    return list(filter(None, os.fsdecode(git.output(*arguments)).split("\0")))


def _cleaned(project: Project, git: Git, folder: str, discard: Discard) -> dict[str, str | None]:
    options = ["--others", *(discard.untracked or ())]
    protected = project.layout.protected()
    gone = [path for path in _listed(git, folder, options, discard.patterns) if path in protected]
    if not discard.enters_folders and not discard.patterns:
        outside_new_folders = set(_listed(git, folder, [*options, "--directory"], []))
        gone = [path for path in gone if path in outside_new_folders]
    return dict.fromkeys(gone)


def _restored(project: Project, git: Git, folder: str, discard: Discard) -> dict[str, str | None]:
    source, patterns = discard.source, discard.patterns
    if discard.may_begin_with_source and git.commit(patterns[0]):
        source, patterns = patterns[0], patterns[1:]
    if not patterns:
        return _reset(project, git, source) if discard.is_forced else {}
    # For the index, a source is the empty text or a stage such as `:2`.
    is_index = not source or source.startswith(":")
    tree = source if is_index else git.commit(source)
    if tree is None:
        return {}
    tracked = _listed(git, folder, [] if is_index else [f"--with-tree={tree}"], patterns)
    texts = _texts_at(project, git, tree, tracked)
    return {path: text for path, text in texts.items() if text is not None or (discard.removes and not is_index)}


def _reset(project: Project, git: Git, target: str) -> dict[str, str | None]:
    """What is committed stays in git when HEAD moves. So only what differs from HEAD, and from the target, is lost."""
    commit = git.commit(target or "HEAD")
    if commit is None or any((git.folder / name).exists() for name in _UNFINISHED):
        return {}
    tracked = _listed(git, str(project.root), [], [])
    at_target = _texts_at(project, git, commit, tracked)
    return {path: text for path, text in _texts_at(project, git, "HEAD", tracked).items() if path in at_target}


def _texts_at(project: Project, git: Git, tree: str, paths: list[str]) -> dict[str, str | None]:
    """Of the protected files among `paths`, those that differ from the disk. None for one that the tree lacks."""
    present = [path for path in project.layout.protected(paths) if (project.root / path).is_file() and "\n" not in path]
    blobs = git.blobs(f"{tree}:{path}" for path in present)
    texts = {}
    for path in present:
        blob = blobs[f"{tree}:{path}"]
        text = None if blob is None else _plain(blob)
        if text != _plain(project.tree.read(path)):
            texts[path] = text
    return texts


def _plain(content: bytes) -> str:
    return text_of(content).replace("\r\n", "\n")
