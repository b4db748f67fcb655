"""The paths that a document could claim, and the files that it does."""

from dataclasses import dataclass
from pathlib import Path

from rally_lint.model.threads import claims_of
from rally_lint.parse.document import ParsedFile
from rally_lint.project.project import Project
from rally_lint.review.claims import readings
from rally_lint.text.source import Span


@dataclass(frozen=True)
class ClaimedFile:
    # Where the document names it.
    span: Span
    file: Path


def paths_to_claim(project: Project) -> tuple[str, ...]:
    """Those that have changed since the base and need a review."""
    if project.history is None:
        return ()
    return tuple(sorted(path for path in project.history.changed if project.layout.classify(path).needs_review))


def claimed_files(project: Project, parsed: ParsedFile) -> tuple[ClaimedFile, ...]:
    """Claims of folders, and of paths that do not exist, are left out."""
    found = []
    for document in parsed.documents:
        for claim in claims_of(document):
            for path in readings(claim.path, parsed.source.path, project.layout):
                if project.tree.exists(path) and not project.tree.is_folder(path):
                    found.append(ClaimedFile(claim.span, project.root / path))
                    break
    return tuple(found)
