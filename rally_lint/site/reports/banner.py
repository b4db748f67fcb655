"""The overview's first line: whether the run is blocked, and why."""

from rally_lint.site.markup import Html, badge, tag
from rally_lint.site.view import View
from rally_lint.text.wording import counted, listed


def banner(view: View) -> Html:
    tone, word, why = _state(view)
    sentences = [why]
    sentences += [f"Not read: {problem}." for problem in view.team.not_checked]
    sentences += [f"Not checked: {problem.not_checked}." for problem in view.documents.problems]
    sentences += [f"{note}." for note in view.status.location.notes]
    if not view.status.has_channel:
        sentences.append("There was no channel to read, so escalations, the lead and peers are unknown.")
    return tag(f"div.banner.{tone}", badge(tone, word), tag("span", " ".join(sentences)))


def _state(view: View) -> tuple[str, str, str]:
    """A tone, a word and a reason."""
    team, status = view.team, view.status
    blocking = _reasons({"open escalation": len(status.escalations), "blocking verdict": len(team.blockers)})
    if blocking:
        return "bad", "Blocked", f"By {listed(blocking, 'and')}."
    # With nobody else at work, a dirty file is in nobody's way.
    unowned = len(status.unowned) if status.peers else 0
    warnings = _reasons({"ownership overlap": len(team.overlaps), "unowned dirty file": unowned})
    if warnings:
        return "warn", "Warning", f"{listed(warnings, 'and')}."
    if status.state == "warn" or team.not_checked:
        return "warn", "Warning", ""
    if not status.has_channel:
        return "idle", "No channel", "No verdict blocks."
    return "good", "Clear", "Nothing blocks the run."


def _reasons(counts: dict[str, int]) -> list[str]:
    return [counted(number, noun) for noun, number in counts.items() if number]
