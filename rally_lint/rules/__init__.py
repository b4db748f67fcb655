"""The rules: pure functions from a checked file to findings."""

from rally_lint.rules import agents, history, messages, ownership, reviews, runs, structure, suppressions, syntax
from rally_lint.rules.base import Rule

# Of the syntax rules, the first that finds a fault is the one reported.
RULES: tuple[Rule, ...] = (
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
    history.memory_rewritten,
    history.system_modified,
    suppressions.unused_suppression,
)
BY_NAME = {rule.name: rule for rule in RULES}
