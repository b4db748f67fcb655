"""Puts the guide in each host's instructions, in such a way that no host stops reading the team's own."""

from collections.abc import Sequence
from contextlib import suppress

from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.hosts.catalog import Host, hosts_with_hooks, text_file
from rally_lint.hosts.setup import Fallback, setup_of
from rally_lint.ops.installing.drafts import Drafts, original_of, put_settings, settings_if_ours, settings_in
from rally_lint.ops.marked_blocks import remove_block, set_block

_MARKS = ("<!-- begin rally-lint -->", "<!-- end rally-lint -->")


def has_own_text(draft: Draft) -> bool:
    before, _, rest = draft.source.text.partition(_MARKS[0])
    return bool(before.strip() or rest.partition(_MARKS[1])[2].strip())


def _block_of(draft: Draft) -> str:
    return draft.source.text.partition(_MARKS[0])[2].partition(_MARKS[1])[0]


def add(draft: Draft) -> None:
    lines = [fallback.line for _, fallback in _fallbacks() if fallback.line in _block_of(draft)]
    set_block(draft, _MARKS, text_file("guide.md") + "".join(f"\n{line}\n" for line in lines))


def remove(draft: Draft) -> None:
    remove_block(draft, _MARKS)


def _fallbacks() -> list[tuple[Host, Fallback]]:
    found = ((host, setup_of(host).fallback) for host in hosts_with_hooks().values())
    return [(host, fallback) for host, fallback in found if fallback]


def _must_lead_on(drafts: Drafts, host: Host, fallback: Fallback) -> bool:
    """Whether the host would read the fallback, if we had not made its usual file."""
    guide, other = drafts[host.guide_file], drafts.or_stand_in(fallback.file)
    if not _block_of(guide) or guide is other or any((drafts.root / path).exists() for path in fallback.unless):
        return False
    if has_own_text(guide) and fallback.line not in _block_of(guide):
        return False
    # An import costs little, and also serves what the team writes there later.
    is_import = not fallback.listed_in
    return bool(other.data) if is_import else has_own_text(other)


def hidden_file(drafts: Drafts, host: Host) -> str | None:
    """Instructions of the team's that a file of ours keeps the host from reading."""
    fallback = setup_of(host).fallback
    if fallback is None or not _must_lead_on(drafts, host, fallback):
        return None
    if has_own_text(drafts.or_stand_in(fallback.file)) and fallback.line not in _block_of(drafts[host.guide_file]):
        return fallback.file
    return None


def lead_to_fallbacks(drafts: Drafts, installed: Sequence[Host]) -> None:
    """For every host, installed or not, since one host's guide is another's too."""
    for host, fallback in _fallbacks():
        if not any(one.guide_file == host.guide_file for one in installed):
            continue
        guide, line = drafts[host.guide_file], f"\n{fallback.line}\n"
        block = _block_of(guide).removeprefix("\n")
        is_needed = _must_lead_on(drafts, host, fallback)
        if is_needed and line not in block:
            set_block(guide, _MARKS, block + line)
        elif not is_needed and line in block:
            set_block(guide, _MARKS, block.replace(line, ""))
        if is_needed and fallback.listed_in and host in installed:
            # A file that does not parse has been reported with the server.
            with suppress(RallyError):
                _list(drafts[setup_of(host).server.file], fallback)


def _list(draft: Draft, fallback: Fallback) -> None:
    settings = settings_in(draft)
    files = settings.get(fallback.listed_in, [])
    if isinstance(files, list) and fallback.file not in files:
        put_settings(draft, settings | {fallback.listed_in: [*files, fallback.file]})


def unlist_fallback(drafts: Drafts, host: Host) -> None:
    """Unless the team had listed it before we came."""
    setup = setup_of(host)
    fallback = setup.fallback
    if not fallback or not fallback.listed_in:
        return
    # From the disk, since the block may just have been removed for another host.
    if fallback.line not in _block_of(Drafts(drafts.root).or_stand_in(host.guide_file)):
        return
    draft = drafts[setup.server.file]
    settings = settings_if_ours(draft)
    files = settings.get(fallback.listed_in)
    if not isinstance(files, list) or fallback.file not in files or f'"{fallback.file}"' in (original_of(draft) or ""):
        return
    files.remove(fallback.file)
    if not files:
        del settings[fallback.listed_in]
    put_settings(draft, settings)
