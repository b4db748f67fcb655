"""The overview's first line: whether the team is blocked, and why."""

from rally_lint.site.markup import Html, banner, with_code
from rally_lint.site.reports.warnings import unowned_in_the_way
from rally_lint.site.view import View
from rally_lint.text.wording import counted, listed


def state_banner(view: View) -> Html:
    problems = list(dict.fromkeys([*view.team.not_checked, *(one.not_checked for one in view.documents.problems)]))
    tone, word, why = _state(view, is_incomplete=bool(problems))
    sentences = [why, *(f"Not checked: {problem}." for problem in problems)]
    sentences += [f"{note}." for note in view.status.location.notes]
    if not view.status.has_channel:
        sentences.append("No channel was there to read, so escalations, the lead and peers are unknown.")
    return banner(tone, word, with_code(" ".join(sentences)))


def _state(view: View, *, is_incomplete: bool) -> tuple[str, str, str]:
    """A tone, a word and a reason."""
    team, status = view.team, view.status
    if status.state == "blocked":
        blocking = _reasons({"open escalation": len(status.escalations), "blocking verdict": len(status.verdicts)})
        return "bad", "Blocked", f"By {listed(blocking, 'and')}."
    amiss = _reasons({"ownership overlap": len(team.collisions), "unowned dirty file": len(unowned_in_the_way(view))})
    if amiss:
        return "warn", "Warning", f"{listed(amiss, 'and')}."
    if status.state == "warn" or is_incomplete:
        return "warn", "Warning", ""
    if team.waiting.items:
        return "busy", "Waiting", f"{counted(len(team.waiting.items), 'item waits', 'items wait')} on someone."
    if not status.has_channel:
        return "idle", "No channel", "No verdict blocks."
    return "good", "Clear", "Nothing blocks the run, and nothing waits."


def _reasons(counts: dict[str, int]) -> list[str]:
    return [counted(number, noun) for noun, number in counts.items() if number]
