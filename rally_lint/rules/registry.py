"""Every rule, in the order in which they run and are documented."""

from typing import Any

from rally_lint.errors import RallyError
from rally_lint.rules import (
    agents,
    baseline,
    channel,
    claims,
    dates,
    duplicates,
    garbling,
    gate,
    guards,
    history,
    messages,
    outdated,
    ownership,
    progress,
    reviews,
    runs,
    size,
    structure,
    suppressions,
    syntax,
    unsafe_text,
)
from rally_lint.rules.base import Rule
from rally_lint.text.wording import nearest, shorten

# Of the syntax rules, the first that finds the file unreadable is the last to run.
RULES: tuple[Rule[Any], ...] = (
    unsafe_text.secret,
    unsafe_text.hidden_text,
    syntax.unreadable_file,
    syntax.merge_conflict,
    syntax.invalid_syntax,
    syntax.unclosed_fence,
    syntax.empty_document,
    structure.missing_section,
    structure.missing_field,
    structure.invalid_value,
    structure.duplicate_field,
    structure.unfilled_placeholder,
    structure.future_date,
    structure.unrecognised_document,
    garbling.garbled_text,
    size.oversize,
    duplicates.duplicate_id,
    duplicates.duplicate_entry,
    progress.status_mismatch,
    progress.unfinished_work,
    agents.unknown_agent,
    messages.missing_summary,
    messages.summary_too_long,
    messages.summary_too_short,
    messages.json_status_message,
    messages.needless_broadcast,
    messages.peer_message,
    ownership.ownership_overlap,
    reviews.self_review,
    reviews.review_without_handoff,
    runs.piece_mismatch,
    runs.unverified_step,
    runs.nonportable_verdict,
    runs.doubtful_verdict,
    history.memory_rewritten,
    history.system_modified,
    history.verdict_rewritten,
    history.redaction_undone,
    guards.elided_content,
    guards.amendment,
    guards.guard_weakened,
    outdated.dead_path,
    outdated.dead_command,
    outdated.stale_state,
    dates.invented_date,
    claims.missing_file,
    claims.unchanged_file,
    channel.damaged_record,
    suppressions.unused_suppression,
    baseline.stale_baseline,
    gate.unreviewed_change,
    gate.stale_approval,
    gate.open_verdict,
    channel.open_escalation,
)
BY_NAME = {rule.name: rule for rule in RULES}


def known_rule(name: str, where: str) -> str:
    """Raises `RallyError` for a name that no rule has. `where` says where it was given."""
    if name not in BY_NAME:
        close = nearest(name, BY_NAME, 0.6)
        remedy = f"Did you mean `{close}`?" if close else "`rally-lint rules` lists them."
        raise RallyError(f"unknown rule `{shorten(name, 60)}` in {where}. {remedy}")
    return name
