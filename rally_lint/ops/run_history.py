"""What git knows of a checkout's coord files: where they are, and what they said at the base and at HEAD.

Reading commits takes several processes, so the result is saved until a ref that decides those two moves.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rally_lint.coord import run_paths
from rally_lint.coord.checkouts import git_folders
from rally_lint.coord.run_state import RunCopy, RunState
from rally_lint.disk import scratch
from rally_lint.disk.git import Git
from rally_lint.ops.run_files import SavedRunFiles, reading
from rally_lint.text.keys import key_of

_GIT_TIMEOUT_SECONDS = 5
_DEFAULT_BRANCHES = ("HEAD", "main", "master")
# In CI, the event names the base.
_CI_VARIABLES = ("GITHUB_", "CI_")


class RunHistory(NamedTuple):
    dirty: tuple[str, ...] = ()
    # The live coord files of the base, and then those of HEAD.
    committed: tuple[RunCopy, ...] = ()
    # The archived files that may have changed since the base, and those that have not.
    new_archives: frozenset[str] = frozenset()
    old_archives: frozenset[str] = frozenset()


def consult_git(checkout: Path, run_files: SavedRunFiles) -> RunHistory:
    """It also tells `run_files` of the places that only git knows. Raises `RallyError` and `OSError`."""
    dirty, ignored = Git(checkout).dirty_and_ignored(_GIT_TIMEOUT_SECONDS)
    key = f"run history {checkout}"
    version = [run_files.origin_of(checkout), _refs(checkout)]
    saved = scratch.recall(key)
    if not saved or saved["version"] != version:
        saved = reading().read_history(checkout) | {"version": version}
        scratch.remember(key, saved)
    folders = {*saved["folders"], *run_paths.run_folders_among([*dirty, *ignored])}
    run_files.look_also(checkout, folders, saved["base_configuration"])
    return RunHistory(
        dirty=tuple(dirty),
        committed=tuple(RunCopy(checkout / path, path, RunState.from_json(state)) for path, state in saved["runs"]),
        new_archives=frozenset([*saved["new_archives"], *dirty]),
        old_archives=frozenset(saved["old_archives"]).difference(dirty),
    )


def _refs(checkout: Path) -> list[str]:
    """It changes whenever HEAD or the base could."""
    own, common = map(os.fspath, git_folders(checkout))
    names = [f"refs/heads/{name}" for name in _DEFAULT_BRANCHES]
    with suppress(OSError):
        remotes = sorted(os.listdir(f"{common}/refs/remotes"))
        names += [f"refs/remotes/{remote}/{name}" for remote in remotes for name in _DEFAULT_BRANCHES]
    values = [_content(f"{own}/HEAD"), _content(f"{own}/MERGE_HEAD"), *(_content(f"{common}/{one}") for one in names)]
    targets = [value.removeprefix("ref:").strip() for value in values if value.startswith("ref:")]
    values += [_content(f"{common}/{target}") for target in targets]
    values += [_content(f"{folder}/reftable/tables.list") for folder in (own, common)]
    for name in ("packed-refs", "shallow"):
        with suppress(OSError):
            status = os.stat(f"{common}/{name}")
            values.append(f"{name} {status.st_ino} {status.st_size} {status.st_mtime_ns}")
    if "CI" in os.environ:
        # Tokens are among them, so only a digest is kept.
        values.append(key_of(sorted(item for item in os.environ.items() if item[0].startswith(_CI_VARIABLES))))
    return values


def _content(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return os.fsdecode(file.read())
    except (OSError, ValueError):
        return ""
