"""The evidence against package scripts and makefile targets."""

import json
import posixpath
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase

from rally_lint.disk.git_log import BlobReader
from rally_lint.evidence import Evidence, Fault, Form, Mention
from rally_lint.lint.lookup.path_index import PathIndex
from rally_lint.lint.lookup.repository import Repository
from rally_lint.model.progress import is_mostly_open
from rally_lint.project.commits import text_of
from rally_lint.text.file_names import MAKEFILES, PACKAGE_FILES
from rally_lint.text.patterns import lazy
from rally_lint.text.wording import nearest

# A file that may define any name at all gives this pattern.
_ANY_NAME = "*"
_INCLUDE = lazy(r"(?m)^[ \t]*(?:[-s]?include\s|\.DEFAULT\s*:|\$[({](?:eval|foreach|call)\b)")
_RULE = lazy(r"(?m)^(?!\t)([^#:=\n]+)::?(?!:?=)")
_VARIABLE = lazy(r"\$[({][^\s]*[)}]|%")
_OPEN_TASK_FOR_A_SCRIPT = lazy(r"(?i)\[ \][^\n]{0,300}\b(?:scripts?\b(?!/)|package\.json|makefile)")
_ENTERED = lazy(r"(?m)^[ \t]*cd (\w[\w.-]*)/?[ \t]*(?:$|&&|#)")
# With one of these, a tool writes the real makefile.
_MAKEFILE_WRITERS = ("CMakeLists.txt", "Makefile.am", "Makefile.in", "configure.ac")


def _scripts_in(text: str) -> list[str]:
    try:
        return list(json.loads(text).get("scripts", ()))
    except (ValueError, AttributeError, TypeError, RecursionError):
        return [_ANY_NAME]


def _targets_in(text: str) -> list[str]:
    if _INCLUDE.search(text):
        return [_ANY_NAME]
    rules = _RULE.findall(text.replace("\\\n", " "))
    return [_VARIABLE.sub(_ANY_NAME, target) for targets in rules for target in targets.split()]


_DEFINED_IN: dict[str, tuple[tuple[str, ...], Callable[[str], list[str]]]] = {
    Form.SCRIPT: (PACKAGE_FILES, _scripts_in),
    Form.TARGET: (MAKEFILES, _targets_in),
}


class DeadCommands:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._defined: dict[str, list[str]] = {}

    def against(self, document: str, mentions: Sequence[Mention]) -> Iterator[Evidence]:
        about = self.repository.project.settings.layout.classify(document)
        is_record = about.role == "record"
        for mention in mentions:
            if mention.form not in _DEFINED_IN or _is_among(mention.text, self._defined_now(mention.form)):
                continue
            if is_record and (self._is_of_work_to_come(document) or self._may_have_been_defined(mention)):
                continue
            causes = self._defined_at_base(mention)
            if not causes and self._enters_an_unknown_folder(document):
                continue
            # A plan names commands that are yet to be made, so there it must be one that has gone.
            if about.traits.get("has-plans") and not self._may_have_been_defined(mention):
                continue
            similar = nearest(mention.text, self._defined_now(mention.form), 0.75) or ""
            yield Evidence(Fault.NO_COMMAND, mention, other=similar, causes=causes)

    def _enters_an_unknown_folder(self, document: str) -> bool:
        """Its commands may then be those of a package that was never committed here."""
        repository = self.repository
        text = repository.text(document) or ""
        # The folder of a clone is the repository itself.
        if "git clone" in text:
            return False
        absent = [folder for folder in _ENTERED.findall(text) if not repository.has(folder, document)]
        return bool(absent and repository.past) and not all(map(repository.ever.folders_ending, absent))

    def _is_of_work_to_come(self, document: str) -> bool:
        """A guide is written with the plan, and its commands need not run until the tasks beside it are done."""
        work_file = self.repository.project.settings.layout.classify(document).traits.get("work-file")
        tasks = work_file and self.repository.text(posixpath.join(posixpath.dirname(document), work_file))
        return is_mostly_open(tasks or "") or bool(_OPEN_TASK_FOR_A_SCRIPT.search(tasks or ""))

    def _defined_now(self, form: str) -> list[str]:
        if form not in self._defined:
            self._defined[form] = self._read_names(form)
        return self._defined[form]

    def _read_names(self, form: str) -> list[str]:
        repository, names_in = self.repository, _DEFINED_IN[form][1]
        files = [path for path in _defining_files(form, repository.now) if repository.is_there(path)]
        is_written = form == Form.TARGET and any(name in repository.now.files_named for name in _MAKEFILE_WRITERS)
        # A submodule may define it.
        if not files or is_written or repository.has_submodule:
            return [_ANY_NAME]
        names = []
        for text in map(repository.text, files):
            names += [_ANY_NAME] if text is None else names_in(text)
        return names

    def _defined_at_base(self, mention: Mention) -> tuple[str, ...]:
        files = _defining_files(mention.form, self.repository.at_base)
        history = self.repository.history
        texts = history.texts_at(history.base.commit, files)
        return tuple(path for path, text in texts.items() if mention.text in _DEFINED_IN[mention.form][1](text))

    def _may_have_been_defined(self, mention: Mention) -> bool:
        """A record was true if the command ever existed."""
        past = self.repository.past
        if past is None:
            return True
        files = _defining_files(mention.form, self.repository.ever)
        versions = (version.new_blob for path in files for version in past.versions(path))
        with BlobReader(self.repository.git) as blobs:
            for blob in filter(None, versions):
                names = past.note(f"names in {blob}")
                if names is None:
                    content = blobs.read(blob)
                    if content is None:
                        self.repository.note_missing_objects("the commands in some records")
                        return True
                    names = past.keep_note(f"names in {blob}", _DEFINED_IN[mention.form][1](text_of(content)))
                if _is_among(mention.text, names):
                    return True
        return False


def _defining_files(form: str, index: PathIndex) -> list[str]:
    files = (path for name in _DEFINED_IN[form][0] for path in index.files_named.get(name, ()))
    return [path for path in files if "node_modules/" not in path]


def _is_among(name: str, defined: list[str]) -> bool:
    return name in defined or any(fnmatchcase(name, pattern) for pattern in defined if _ANY_NAME in str(pattern))
