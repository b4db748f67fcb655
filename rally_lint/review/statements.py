"""Reads the handoffs and reviews of one version of a file, as the gate must: no rejection may go unseen."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from rally_lint.kinds.catalog import Catalog
from rally_lint.model.threads import ThreadFile, Turn, thread_file
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.file import parse
from rally_lint.parse.labels import labels_of
from rally_lint.parse.page import PROSE, Label, Line
from rally_lint.parse.values import canonical
from rally_lint.project.project import Project
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span

REJECTING = ("Needs Revisions", "Rejected")
_MAY_HOLD_ONE = lazy(r"(?i)review|hand.?off|verdict")
_REVIEW_HEADING = lazy(r"(?i)review|verdict|reject")
# Such a heading starts a later word on the work, even if it stands within the review that it takes back.
_AFTERTHOUGHT = lazy(
    r"(?i)^[\W\d]*(?:status |approval |review )?(?:re-?review|second (?:review|look|thoughts?)|update|addendum"
    r"|correction|reopen|withdr[ae]w|revo[kc]|retract)"
)


def statements_in(project: Project, path: str, text: str) -> ThreadFile:
    """The base's configuration says what is a handoff or an approval. A rejection counts under the new one too."""
    links = frozenset[str]()
    turns: dict[int, Turn] = {}
    about = project.layout.classify(path)
    if about.thread_folder:
        links = frozenset({f"folder:{about.thread_folder}"})
    if not (about.role or about.kind or _MAY_HOLD_ONE.search(text)):
        return ThreadFile(path, links, ())
    catalogs = [project.base_settings.catalog]
    if project.settings is not project.base_settings:
        catalogs.append(project.settings.catalog)
    for catalog in catalogs:
        parsed = parse(Source(path, text), catalog)
        file = thread_file(parsed) or ThreadFile(path, links, ())
        links |= file.links
        for turn in [*file.turns, *_other_rejections(parsed, file, catalog)]:
            if turn.is_rejection or (turn.kind != "task" and catalog is catalogs[0]):
                turns.setdefault(turn.stated_at, turn)
    return ThreadFile(path, links, tuple(turns[offset] for offset in sorted(turns)))


def _other_rejections(parsed: ParsedFile, file: ThreadFile, catalog: Catalog) -> Iterator[Turn]:
    """Those under a heading that starts no document, such as "Re-review", or under none."""
    if parsed.page is None or not (file.turns or "handoff" in parsed.classification.holds):
        return
    shape, page = catalog["review"].shape, parsed.page
    known = sorted(turn.status_span for turn in file.turns if turn.status_span)
    documents = [Span(turn.span.start, turn.span.start + len(turn.text)) for turn in file.turns]
    starts = [index for index, line in enumerate(page.lines) if line.level and not _is_field(line, catalog)]
    for first, end in pairwise(sorted({0, *starts, len(page.lines)})):
        lines = page.lines[first:end]
        reviewer, statuses = "", list[Label]()
        for line in lines:
            if line.quoted or not (line.level or line.type in PROSE):
                continue
            for label in labels_of(line):
                part = shape.by_label.get(label.key)
                if part and part.name == "Reviewer":
                    reviewer = label.value
                elif part and part.name == "Status" and label.value:
                    statuses.append(label)
        heading = page.span(lines[0])
        # With no reviewer, it may be a document's own account of an earlier round.
        is_headed_as_review = _REVIEW_HEADING.search(lines[0].text) and not _overlaps(heading, documents)
        is_afterthought = lines[0].level > 0 and _AFTERTHOUGHT.search(lines[0].text)
        if not (reviewer or is_headed_as_review or is_afterthought):
            continue
        for label in statuses:
            span = page.passage.span(label.value_start, label.value_start + len(label.value))
            status = str(canonical(shape.parts["Status"], label.value))
            if status in REJECTING and not _overlaps(span, known):
                yield Turn(
                    path=parsed.source.path,
                    line=parsed.source.position(heading.start)[0],
                    kind="review",
                    heading=lines[0].text,
                    span=heading,
                    author=reviewer,
                    status=status,
                    status_span=span,
                    text=parsed.source.slice(Span(heading.start, page.span(lines[-1]).end)),
                )


def _is_field(heading: Line, catalog: Catalog) -> bool:
    part = catalog["review"].shape.by_label.get(labels_of(heading)[0].key)
    return part is not None and part.role == "field"


def _overlaps(span: Span, in_order: list[Span]) -> bool:
    before = bisect_right(in_order, span.end, key=lambda other: other.start) - 1
    return before >= 0 and in_order[before].end > span.start
