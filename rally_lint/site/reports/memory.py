"""The decisions, newest first, and the memory's other topics."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from rally_lint.memory.entries import Entry, dated_entries, superseded_by
from rally_lint.site.markup import Html, badge, heading, joined, quiet, slug, tag
from rally_lint.site.reports import Sheet
from rally_lint.site.view import View, page_of


def build(view: View) -> Iterator[Sheet]:
    yield page_of("memory"), "Memory", partial(_body, view)


def _text(view: View, entry: Entry) -> Html:
    return view.prose(entry.text.partition("\n")[2], entry.protected_text.source.path)


def _body(view: View) -> Html:
    protected_texts = view.documents.protected_texts
    entries = dated_entries(protected_texts)
    newer = superseded_by(entries)
    # Made from the heading alone, so that a link outlasts archiving and new entries.
    anchors, seen = {}, Counter[str]()
    for entry in reversed(entries):
        seen[name := slug(entry.block.title)] += 1
        anchors[entry.block] = name + f"-{seen[name]}" * (seen[name] > 1)
    items = []
    for entry in entries:
        path, later = entry.protected_text.source.path, newer.get(entry.block)
        marks = (
            [badge("idle", "archived"), " "]
            if view.documents.project.layout.classify(path).archive_of == "memory"
            else []
        )
        marks += (
            [badge("warn", "superseded"), " by ", tag("a", later.block.title, href=f"#{anchors[later.block]}")]
            if later
            else []
        )
        title = tag(
            "h3",
            tag("a", entry.field("Title") or entry.block.title, href=f"#{anchors[entry.block]}"),
            id=anchors[entry.block],
        )
        items.append(
            tag(
                "li",
                tag("div.quiet", entry.date, " · ", view.source(path, entry.line)),
                title,
                tag("p", marks) if marks else None,
                _text(view, entry),
            )
        )
    topics = [
        Entry(protected_text, block)
        for protected_text in protected_texts
        for block in protected_text.blocks
        if block.heading and block.rows and not block.is_entry
    ]
    return joined(
        view.findings(*(protected_text.source.path for protected_text in protected_texts)),
        heading("Decisions"),
        tag("ol.timeline", items)
        if items
        else quiet("None yet. Add one with ", tag("code", "rally-lint memory add"), "."),
        ([heading(topic.block.title, anchor=f"topic-{at}"), _text(view, topic)] for at, topic in enumerate(topics)),
    )
