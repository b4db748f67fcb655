"""Chooses what to look for in a file, by its role and by what its convention says of it."""

from collections.abc import Iterator

from rally_lint.evidence import Form, Mention
from rally_lint.mentions import commands, dates, diagrams, finished_work, paths, state
from rally_lint.mentions.installed import doubted_in_installed_blocks
from rally_lint.mentions.prose import Prose
from rally_lint.parse.document import ParsedFile
from rally_lint.text.banners import is_marked_as_old


def mentions_in(parsed: ParsedFile) -> Iterator[Mention]:
    role = parsed.classification.role
    if role in ("instructions", "current") and is_marked_as_old(parsed.source.text):
        return (one.doubted() for one in _all_mentions_in(parsed) if one.form != Form.STATE)
    if role == "instructions":
        return doubted_in_installed_blocks(_all_mentions_in(parsed), parsed.source.text)
    return _all_mentions_in(parsed)


def _all_mentions_in(parsed: ParsedFile) -> Iterator[Mention]:
    path, role, page = parsed.source.path, parsed.classification.role, parsed.page
    if page is None or role is None or parsed.is_broken:
        return
    if role != "instructions":
        yield from dates.stamps(page, is_log=role == "log")
    is_protocol_record = role == "record" and not parsed.is_foreign
    if is_protocol_record and finished_work.may_name_test(parsed.source.text):
        yield from finished_work.passed_tests(Prose(page))
    if role == "log" or is_protocol_record:
        return
    prose, traits = Prose(page), parsed.classification.traits
    is_true_now = role in ("instructions", "current")
    only_links = traits.get("dead-paths")
    if is_true_now or only_links:
        yield from paths.links(prose)
    if is_true_now and not only_links:
        journal = dates.start_of_journal(page)
        in_prose = paths.named_paths(prose, is_state=role == "current")
        # State also tells what has happened, and in another language we cannot tell where.
        if in_prose and role == "current" and not prose.is_english:
            in_prose = list(map(Mention.doubted, in_prose))
        named = [*in_prose, *diagrams.diagram_files(prose), *commands.commands(prose)]
        yield from (one for one in named if journal is None or one.start < journal)
    elif traits.get("has-commands"):
        yield from commands.commands(prose)
    if role == "current" and traits.get("goes-stale"):
        yield from state.open_state(parsed.source.text, traits.get("starter-text"))
    if role == "record":
        yield from finished_work.written_files(prose, path)
