"""The questions that rally-lint asks git."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rally_lint.disk.git_process import GitError, GitProcess
from rally_lint.text import limits
from rally_lint.text.wording import shorten

SYMLINK_MODE = "120000"
SUBMODULE_MODE = "160000"
_RAW_DIFF = ("--raw", "-z", "--no-renames", "--no-abbrev", "--no-ext-diff", "--ignore-submodules=dirty")
_RENAMES = ("-z", "-M", "-l2000", "--diff-filter=R", "--name-status", "--no-ext-diff")
_VISIBLE = ("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
HEADS = ("cat-file", "--batch-check=%(objectname)")
REFS = ("for-each-ref", "--format=%(HEAD)%(refname) %(symref)")
TREE = ("ls-tree", "-r", "-z", "--full-tree")


class Entry(NamedTuple):
    mode: str
    object: str


def _split(output: bytes) -> list[str]:
    return list(filter(None, os.fsdecode(output).split("\0")))


def _sides(raw: str) -> tuple[Entry | None, Entry | None]:
    """Before and after, from a line of a raw diff."""
    old_mode, new_mode, old, new, _ = raw[1:].split(" ")
    return Entry(old_mode, old) if int(old_mode) else None, Entry(new_mode, new) if int(new_mode) else None


def _renames(output: bytes) -> dict[str, str]:
    fields = _split(output)
    return dict(zip(fields[1::3], fields[2::3], strict=True))


def _quoted_line(path: str) -> bytes:
    """In the quoting of C, which lets a path with a line break in it stand on one line."""
    escaped = re.sub(rb'["\\\x00-\x1f]', lambda sign: b"\\%03o" % sign[0][0], os.fsencode(path))
    return b'"%s"\n' % escaped


class Git(GitProcess):
    def start_listing(self) -> None:
        """`visible_files` and `ignored` must follow."""
        self.start(_VISIBLE, _IGNORED)

    @cached_property
    def folder(self) -> Path:
        """Where git keeps what belongs to this checkout alone."""
        usual = self.root / ".git"
        if usual.is_dir() and "GIT_DIR" not in os.environ:
            return usual
        return Path(os.fsdecode(self.output("rev-parse", "--absolute-git-dir").rstrip(b"\r\n")))

    def commit(self, revision: str) -> str | None:
        return self.answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def heads(self) -> list[str]:
        """HEAD and, during a merge, what is being merged. Nothing before the first commit."""
        found = self.output(*HEADS, feed=b"HEAD\nMERGE_HEAD\n").decode().splitlines()
        if found[0].endswith("missing") and self.answer("rev-parse", "--verify", "--quiet", "HEAD"):
            raise GitError("HEAD names a commit that is not in this repository. Run `git fsck`.")
        if found[0].endswith("missing"):
            return []
        return [line for line in found if " " not in line]

    def parents(self, commit: str) -> list[str]:
        """As the commit records them, which a shallow clone does not hide."""
        header = self.output("cat-file", "commit", commit).partition(b"\n\n")[0]
        return [line[7:].decode() for line in header.split(b"\n") if line.startswith(b"parent ")]

    def refs(self, *patterns: str) -> tuple[dict[str, str], str]:
        """Each ref with what it points to if it is symbolic, and the branch that is checked out."""
        lines = os.fsdecode(self.output(*REFS, *patterns)).split("\n")
        targets, checked_out = {}, ""
        for line in filter(None, lines):
            name, _, target = line[1:].partition(" ")
            targets[name] = target
            if line.startswith("*"):
                checked_out = name
        return targets, checked_out

    def revisions(self, tips: Iterable[str], base: str | None) -> list[list[str]]:
        """Each commit followed by its parents, oldest first."""
        wanted = list(tips)
        if base:
            wanted.append(f"^{base}")
        listed = self.output("rev-list", "--parents", "--topo-order", "--reverse", *wanted, "--")
        return [line.split() for line in listed.decode().splitlines()]

    def recent_commits(self, tip: str, count: int) -> list[str]:
        """Newest first."""
        return self.output("rev-list", f"--max-count={count}", tip, "--").decode().split()

    def renames(self, old: str, new: str) -> dict[str, str]:
        """For each file that was renamed between two commits, its old path by its new one."""
        arguments = ("diff-tree", "-r", "-z", "--find-renames", "--diff-filter=R", "--name-status", old, new, "--")
        fields = _split(self.output(*arguments))
        return dict(zip(fields[2::3], fields[1::3], strict=True))

    def changes(
        self, commits: Sequence[str], paths: Sequence[str]
    ) -> Iterator[tuple[str, str, Entry | None, Entry | None]]:
        """Commit, path, and the entries before and after, once for each parent that differs."""
        if not commits:
            return
        arguments = ("diff-tree", "--stdin", "-r", "-m", "--root", *_RAW_DIFF, "--", *paths)
        fields = iter(_split(self.output(*arguments, feed="".join(f"{one}\n" for one in commits).encode())))
        commit = ""
        for field in fields:
            if field.startswith(":"):
                yield commit, next(fields), *_sides(field)
            else:
                commit = field

    def renames_in(self, commit: str, percent_alike: int = 50) -> dict[str, str]:
        """Each old path, with its new one."""
        options = ("-r", "--no-commit-id", *_RENAMES, f"-M{percent_alike}%")
        return _renames(self.settled_output("diff-tree", *options, commit))

    def staged_renames(self, commit: str, percent_alike: int = 50) -> dict[str, str]:
        """Nothing, if this clone lacks the content that git would compare."""
        return _renames(self.ask(("diff-index", "--cached", *_RENAMES, f"-M{percent_alike}%", commit, "--")).stdout)

    def dates_in_documents(self, commit: str) -> str:
        """All that looks like an ISO date in the commit's Markdown files."""
        return self._matches("[0-9]{4}-[0-9]{2}-[0-9]{2}", commit, [":(icase)*.md"], whole_words=False)

    def file_names_in(self, commit: str, searched: Iterable[str], named: Iterable[str]) -> set[str]:
        """The names with one of the `named` extensions that stand in the commit's files with a `searched` one."""
        name = f"[A-Za-z0-9_.-]+\\.({'|'.join(named)})"
        return set(self._matches(name, commit, [f"*.{one}" for one in searched], whole_words=True).split())

    def defined_names(self, commit: str) -> set[str]:
        """What the commit's code names after a word such as `class` or `function`."""
        definition = "(class|interface|struct|enum|type|function|func|fn|def|const) [A-Za-z_][A-Za-z0-9_]*"
        return set(self._matches(definition, commit, [":(exclude,icase)*.md"], whole_words=True).split()[1::2])

    def _matches(self, pattern: str, commit: str, files: Sequence[str], *, whole_words: bool) -> str:
        """What the pattern matches in those of the commit's files, one match to a line."""
        options = ("-h", "-o", "-I", "--no-color", "-E", *(["-w"] if whole_words else []))
        # Git fails if it finds nothing.
        with suppress(GitError):
            found = self.settled_output("--no-literal-pathspecs", "grep", *options, pattern, commit, "--", *files)
            return found.decode(errors="replace")
        return ""

    def subject(self, commit: str) -> str:
        """The first line of its message."""
        content = self.settled_output("cat-file", "commit", commit).decode(errors="replace")
        return content.partition("\n\n")[2].partition("\n")[0]

    def size_of(self, object_id: str) -> int | None:
        """None if this clone lacks the object."""
        size = self.answer("cat-file", "-s", object_id)
        return None if size is None else int(size)

    def index(self, *, allow_unmerged: bool = False) -> dict[str, Entry]:
        entries = {}
        for line in _split(self.output("ls-files", "-z", "--stage")):
            about, _, path = line.partition("\t")
            mode, blob_id, stage = about.split()
            if stage != "0" and not allow_unmerged:
                raise GitError(f"{shorten(path, 200)} is not merged yet. Resolve it and run `git add`.")
            entries[path] = Entry(mode, blob_id)
        return entries

    def unstaged_changes(self) -> dict[str, Entry | None]:
        """Each tracked file that may differ from the index, with its mode now. None if git gives it none."""
        fields = _split(self.output("diff-files", *_RAW_DIFF))
        return {path: _sides(about)[1] for about, path in zip(fields[::2], fields[1::2], strict=True)}

    def ids_of_files(self, paths: Sequence[str]) -> dict[str, str]:
        """The ids that `git add` would give them."""
        if not paths:
            return {}
        ids = self.output("hash-object", "--stdin-paths", feed=b"".join(map(_quoted_line, paths))).decode().split()
        return dict(zip(paths, ids, strict=True))

    def id_of_content(self, content: bytes) -> str:
        return self.output("hash-object", "--stdin", feed=content).decode().strip()

    def submodule_head(self, path: str) -> str:
        return self.answer("--git-dir", f"{path}/.git", "rev-parse", "HEAD") or ""

    def ignores(self, paths: Sequence[str]) -> set[str]:
        """Those of the paths that git would ignore, whether or not they exist."""
        if not paths:
            return set()
        return self._check_ignore(paths)[0]

    def ignores_each(self, paths: Sequence[str]) -> dict[str, bool]:
        """Empty if git refuses one of the paths, such as one behind a link: it then leaves the rest unanswered."""
        ignored, is_complete = self._check_ignore(paths)
        return {path: path in ignored for path in paths} if is_complete else {}

    def _check_ignore(self, paths: Sequence[str]) -> tuple[set[str], bool]:
        feed = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
        done = self.ask(("--no-literal-pathspecs", "check-ignore", "-z", "--stdin"), feed)
        return {path.removeprefix("./") for path in _split(done.stdout)}, done.returncode in (0, 1)

    def dirty_and_ignored(self, timeout: float) -> tuple[list[str], list[str]]:
        """A folder that is ignored by name is listed once, with a slash, and is not entered."""
        options = ("--porcelain", "-z", "--untracked-files=all", "--ignored=matching", "--no-renames")
        listed = _split(self.output("status", *options, timeout=timeout))
        return [one[3:] for one in listed if one[0] != "!"], [one[3:] for one in listed if one[0] == "!"]

    def tracks(self, *paths: str) -> bool:
        return bool(self.output("ls-files", "--", *paths))

    def is_shallow(self) -> bool:
        return self.answer("rev-parse", "--is-shallow-repository") == "true"

    def merge_base(self, *commits: str) -> str | None:
        return self.answer("merge-base", *commits)

    def visible_files(self) -> dict[str, bool]:
        """Tracked and unignored paths, each with whether a sparse checkout leaves it out."""
        listed = _split(self.output(*_VISIBLE))
        return {entry[2:]: entry[0] == "S" for entry in listed}

    def ignored(self) -> list[str]:
        """A folder that is ignored as a whole is listed once, with a slash."""
        return _split(self.output(*_IGNORED))

    def tree(self, commit: str) -> dict[str, Entry]:
        entries = (line.partition("\t") for line in _split(self.output(*TREE, commit)))
        return {path: Entry(about[:6], about.rpartition(" ")[2]) for about, _, path in entries}

    def blobs(self, names: Iterable[str]) -> dict[str, bytes | None]:
        """By object id or `COMMIT:PATH`. None for what is absent; a blob past the size limit comes cut just past it."""
        names = list(dict.fromkeys(names))
        if not names:
            return {}
        output = self.output(
            "cat-file", "--batch", "--follow-symlinks", feed=b"".join(os.fsencode(name) + b"\n" for name in names)
        )
        blobs: dict[str, bytes | None] = {}
        position = 0
        for name in names:
            end = output.index(b"\n", position)
            header = output[position:end].split(b" ")
            size = int(header[-1]) if header[-1].isdigit() else -1
            is_blob = size >= 0 and header[-2] == b"blob"
            blobs[name] = output[end + 1 : end + 1 + min(size, limits.MAX_BYTES + 1)] if is_blob else None
            position = end + 2 + size
        return blobs
