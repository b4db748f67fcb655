"""A run with two pieces, driven in-process."""

from rally_lint.channel.types import Agent
from rally_lint.ops.channel import open_channel
from rally_lint.ops.close import close
from rally_lint.ops.project import open_project
from rally_lint.ops.run import NewVerdict, log_verdict
from rally_lint.ops.status import status
from tests.support import COORD, Repo, example

# P1 is codex's and has passed. P2, the departure board, is cursor's.
RUN = example(COORD).partition("### 2026-05-05")[0] + (
    "### 2026-05-05 09:00 UTC — claude_code PASS\n**Step:** P1\n**Verdict:** PASS\n**Evidence:** 14 tests pass\n"
)
OWNER, VERIFIER, OTHER, USER = (
    Agent(f"{tool}-1", tool, "m", "r") for tool in ("cursor", "claude_code", "codex", "user")
)


def entry(verdict, step="P2", by="claude_code", at="10:00 UTC", value=None, heading="### {}"):
    title = heading.format(f"2026-05-08 {at} — {by} {verdict}")
    fields = f"**Step:** {step}\n**Verdict:** {value or verdict}\n**Evidence:** the log\n**Requested action:** run it\n"
    return f"\n{title}\n{fields}"


def now(place, agent=None, **options):
    return status(open_project(place.root), open_channel(place.root), agent, **options)


def give(place, agent, word, step="P2", *, is_by_user=False, **options):
    verdict = NewVerdict(step, word, "the log", requested_action="run it", is_by_user=is_by_user)
    return log_verdict(open_project(place.root), open_channel(place.root), agent, verdict, **options)


def close_as(place, agent):
    return close(open_project(place.root), open_channel(place.root), agent)


def worktree(repo, name="tree"):
    repo.git("worktree", "add", "-q", str(repo.root.parent / name))
    return Repo(repo.root.parent / name)
