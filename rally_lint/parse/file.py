"""Parses one file."""

import re
from bisect import bisect_right
from collections.abc import Callable

from rally_lint.errors import UnreadableError
from rally_lint.kinds.catalog import Catalog, Kind
from rally_lint.parse import entries, placeholders
from rally_lint.parse.blocks import read_page
from rally_lint.parse.data_documents import DataReader
from rally_lint.parse.document import Document, ParsedFile, Unclosed
from rally_lint.parse.front_matter import front_matter_end, read_front_matter
from rally_lint.parse.inline import blanked
from rally_lint.parse.json_nodes import read_json
from rally_lint.parse.markdown_documents import follows_template, headed_documents, whole_document
from rally_lint.parse.message_blocks import MESSAGE_KEY, OWNERSHIP_KEY, Block, Call, blocks_and_calls, may_hold_data
from rally_lint.parse.node import BadSyntaxError, Node
from rally_lint.parse.page import Page
from rally_lint.parse.passage import Passage
from rally_lint.parse.yaml_nodes import read_yaml_leniently
from rally_lint.text import limits
from rally_lint.text.paths import is_data, is_readme
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span

CONFLICT_MARKER = lazy(r"^(?:<{7}|>{7}|\|{7})(?: .*)?$", re.MULTILINE)
_TEMPLATE_VALUE = lazy(r"\{\{")
_HEADING_LINE = lazy(r"^[^\n#]{0,12}#[^\n]*|^[^\n]+(?=\n[ \t]*+(?:=|--))", re.MULTILINE)


def parse(source: Source, catalog: Catalog, kind: Kind | None = None) -> ParsedFile:
    """`kind` forces a kind on the file. Problems are recorded in the result, never raised."""
    parsed = unparsed(source, catalog, kind)
    try:
        if len(source.text) > limits.MAX_BYTES:
            raise limits.too_large()
        passage = Passage(source.text, limits.Budget())
        if is_data(source.path) or (parsed.kind and parsed.kind.is_data and _is_bare_data(source.text)):
            _parse_data(parsed, catalog, passage)
        elif parsed.is_relevant or parsed.classification.may_be or _may_hold_documents(source, catalog):
            _parse_markdown(parsed, catalog, passage, forced=kind is not None)
    except UnreadableError as error:
        parsed = unparsed(source, catalog, kind)
        parsed.unreadable = error
    except BadSyntaxError as error:
        parsed.syntax_errors = [error]
        parsed.is_broken = True
    if (parsed.is_protocol or parsed.is_foreign) and not parsed.unreadable:
        parsed.conflict_markers = _conflict_markers(parsed)
    parsed.documents.sort(key=lambda document: document.root.label)
    return parsed


def unparsed(source: Source, catalog: Catalog, kind: Kind | None = None) -> ParsedFile:
    """What the path alone says."""
    kind = kind or catalog.kind_at(source.path)
    about = catalog.layout.classify(source.path)
    in_folder = bool(about.holds) and not is_readme(source.path)
    is_record = in_folder or (kind is not None and not kind.is_whole_file)
    return ParsedFile(source, kind, is_record=is_record, classification=about)


def has_dated_entry(page: Page, catalog: Catalog) -> bool:
    shape = catalog["memory"].shape.parts["Other entries"].shape
    return shape is not None and any(entries.heading_match(shape, line) for line in page.lines)


def _is_bare_data(text: str) -> bool:
    return not re.search(r"^(?:```|~~~)", text, re.MULTILINE)


def _may_hold_documents(source: Source, catalog: Catalog) -> bool:
    """Rules out most ordinary Markdown without parsing it."""
    if may_hold_data(source.text):
        return True
    lowered = source.text.casefold()
    if not any(keyword in lowered for keyword in catalog.keywords):
        return False
    headings = _HEADING_LINE.findall(source.text.replace("\u00a0", " "))
    return len(headings) > limits.MAX_DOCUMENTS or any(catalog.title(line.strip(" \t#")) for line in headings)


def _parse_data(parsed: ParsedFile, catalog: Catalog, passage: Passage) -> None:
    if not parsed.is_protocol or not passage.text.strip():
        return
    reader = DataReader(parsed, catalog, passage)
    reader.is_instruction = False
    bare_messages = "message" in parsed.classification.holds
    for node in _data_nodes(parsed, passage):
        before = len(parsed.documents)
        reader.read_data(node, bare_messages=bare_messages and parsed.kind is None)
        if parsed.kind and len(parsed.documents) == before and node.value is not None:
            reader.read_as(node, parsed.kind)


def _data_nodes(parsed: ParsedFile, passage: Passage) -> list[Node]:
    path = parsed.source.path.lower()
    passage.budget.spend(limits.count_lines(passage.text))
    if path.endswith(".json"):
        return [read_json(passage)]
    if path.endswith(".jsonl"):
        return [read_json(passage.part(*line.span())) for line in re.finditer(r"\S[^\n]*", passage.text)]
    parsed.yaml.append(Span(0, len(passage.text)))
    return read_yaml_leniently(passage, _TEMPLATE_VALUE)


def _parse_markdown(parsed: ParsedFile, catalog: Catalog, passage: Passage, *, forced: bool) -> None:
    kind = parsed.kind
    expects_front = kind is not None and kind.shape.annotation("syntax") == "front-matter"
    body_start = front_matter_end(passage.text, expected=expects_front)
    page = parsed.page = read_page(passage, _heading_test(catalog, kind), body_start)
    if kind is None and parsed.classification.may_be == "memory" and has_dated_entry(page, catalog):
        kind = parsed.kind = catalog["memory"]
    front_error, front = None, None
    try:
        front = read_front_matter(_without_loose_keys(parsed, passage, body_start), body_start, expected=expects_front)
    except BadSyntaxError as error:
        front_error = error
    if body_start:
        parsed.yaml.append(Span(0, body_start))
    # Found first, since that keeps their lines from being read as Markdown.
    blocks = list(blocks_and_calls(page))
    if kind and kind.is_whole_file:
        parsed.documents.append(whole_document(page, kind, front))
    elif parsed.is_foreign or (kind is None and catalog.layout.is_all_foreign):
        found = _in_our_template(page, catalog, front)
        # A log's entries are no thread, so one in our template says nothing of the rest.
        parsed.documents += filter(follows_template, found) if parsed.classification.role == "log" else found
    else:
        found = headed_documents(page, catalog, front, heading_is_enough=parsed.is_record)
        has_document = any(document.kind is kind for document in found) if forced else bool(found)
        if kind and not kind.is_data and not has_document:
            found = [whole_document(page, kind, front)]
        parsed.documents += found
    _read_blocks(DataReader(parsed, catalog, passage), blocks)
    if parsed.is_protocol:
        _note_leftovers(parsed, page)
        if front_error:
            raise front_error
    elif parsed.is_foreign:
        _note_what_is_open_at_the_end(parsed, page)
        if passage.text.startswith("---") and not parsed.classification.traits.get("loose-front-matter"):
            parsed.front_matter_error = front_error


def _without_loose_keys(parsed: ParsedFile, passage: Passage, body_start: int) -> Passage:
    """Some tools accept values that are not YAML, such as `assignee: @name`."""
    keys = "|".join(map(re.escape, parsed.classification.traits.get("loose-keys", ())))
    if not (keys and body_start):
        return passage
    key_and_value = re.compile(rf"^(?:{keys}):.*(?:\n(?:[ \t]|- ).*)*", re.MULTILINE)
    ranges = [found.span() for found in key_and_value.finditer(passage.text, 0, body_start)]
    return passage.masked(blanked(passage.text, ranges))


def _in_our_template(page: Page, catalog: Catalog, front: Node | None) -> list[Document]:
    """Other conventions have handoffs and reviews too, so a heading and a common label are not enough here."""
    found = headed_documents(page, catalog, front, heading_is_enough=False)
    return found if any(map(follows_template, found)) else []


def _heading_test(catalog: Catalog, kind: Kind | None) -> Callable[[str], object]:
    """A test for text that is the title of a document, or the heading of one of the kind's entries."""
    entry_forms = []
    if kind:
        for part in kind.shape.parts.values():
            if part.shape:
                entry_forms += part.shape.headings

    def is_title(text: str) -> bool:
        return catalog.title(text) is not None or any(form.match(text) for form in entry_forms)

    return is_title


def _read_blocks(reader: DataReader, blocks: list[Block | Call]) -> None:
    """In a fence, only messages count everywhere. Other YAML is an example, unless it is what the file is for."""
    live_keys = (MESSAGE_KEY, OWNERSHIP_KEY) if reader.parsed.is_record else (MESSAGE_KEY,)
    examples = []
    for block in blocks:
        if isinstance(block, Call):
            reader.read_call(block)
        elif not block.is_fenced or block.key in live_keys:
            reader.read_block(block)
        else:
            examples.append(block)
    if reader.parsed.is_record and not reader.parsed.documents:
        for block in examples:
            reader.read_block(block)


def _note_leftovers(parsed: ParsedFile, page: Page) -> None:
    # When one opener is misread, the last is the one that stays open.
    open_fences = [fence for fence in page.fences if not fence.closed and not fence.quoted]
    if open_fences:
        fence = open_fences[-1]
        parsed.unclosed.append(Unclosed(Span(*fence.opener), fence.marker))
    if page.unclosed_comment:
        parsed.unclosed.append(Unclosed(Span(*page.unclosed_comment), "-->"))
    first = next((document for document in parsed.documents if not document.is_instruction), None)
    if first and first.shape.annotation("placeholders", True):
        for start, end in page.comments:
            if placeholders.TEMPLATE_NOTE.match(page.passage.text, start):
                first.placeholders.append(Span(start, end))


def _note_what_is_open_at_the_end(parsed: ParsedFile, page: Page) -> None:
    """A fence that the end of its list item or quote closes hides nothing."""
    end_of_text = len(page.passage.text.rstrip())
    last = page.fences[-1] if page.fences else None
    if last and not (last.closed or last.quoted) and last.body[1] >= end_of_text:
        parsed.unclosed.append(Unclosed(Span(*last.opener), last.marker))
    if page.unclosed_comment and page.comments[-1][1] >= end_of_text:
        parsed.unclosed.append(Unclosed(Span(*page.unclosed_comment), "-->"))


def _conflict_markers(parsed: ParsedFile) -> list[Span]:
    """Markers inside a closed fence are an example."""
    if not any(sign * 7 in parsed.source.text for sign in "<>|"):
        return []
    fenced = [fence.body for fence in parsed.page.fences if fence.closed] if parsed.page else []
    markers = []
    for found in CONFLICT_MARKER.finditer(parsed.source.text):
        fence_before = bisect_right(fenced, found.start(), key=lambda body: body[0]) - 1
        if fence_before < 0 or fenced[fence_before][1] <= found.start():
            markers.append(Span(*found.span()))
    return _whole_conflicts(parsed.source, markers) if parsed.is_foreign else markers


def _whole_conflicts(source: Source, markers: list[Span]) -> list[Span]:
    """The markers that open with a label, as git's do, each with the one that closes it."""
    kept, opener = [], None
    for marker in markers:
        text = source.slice(marker)
        if text.startswith("<") and text.strip("< "):
            opener = opener or marker
        elif text.startswith(">") and opener:
            kept += [opener, marker]
            opener = None
    return kept
