"""The command that deals with each need. Names from a branch reach it only as quoted words, or as commit ids."""

import posixpath
import re
from typing import NamedTuple

from rally_lint.authoring.destination import as_thread_name, thread_name_for
from rally_lint.coord.identity import USER
from rally_lint.ops.waiting.furthest import Found
from rally_lint.ops.waiting.places import Place, Survey
from rally_lint.ops.waiting.topics import Need, step_name
from rally_lint.project.branches import Branch
from rally_lint.text.commands import command
from rally_lint.text.wording import printable

_PLAIN_NAME = r"[A-Za-z0-9_][A-Za-z0-9_./-]*"
_SHORT_ID = 12
# The document that meets each kind of need, and what its writer has to add to the command.
_REPLIES = {
    "review": ("review", 'Add `--status Approved`, or `--status "Needs Revisions" --next-steps "..."`.'),
    "revise": ("handoff", "Make the changes first."),
    "task": ("handoff", "Do the work first, and add `--to REVIEWER`."),
    "question": ("answer", "Add your answer, in quotes."),
    "failure": ("answer", "Add your answer, in quotes."),
}
_VERDICT_REPLIES = {
    "RESOLVED": 'Do what it asks first, and add `--evidence "..."`.',
    "PASS": 'Check the fix first, and add `--evidence "..."`.',
    "OVERRIDE": 'Check the fix first, and add `--evidence "..."`.',
}
# It goes into the log if the command is run as printed, so it must claim nothing.
_NO_EVIDENCE = "No evidence was given."


class Reply(NamedTuple):
    """The document that meets a need, for a front end that writes it without a shell."""

    kind: str
    thread: str | None
    subject: str | None
    # The other worktree to write it in, if any.
    folder: str | None
    # Shell commands: what brings the thread into this checkout, and what shows the change. Each may be empty.
    preparation: str
    diff: str


class Advice(NamedTuple):
    command: str
    # A command that shows what it is about.
    read: str | None = None
    help: str | None = None
    reply: Reply | None = None


class _Route(NamedTuple):
    """How to get at a place's documents from this checkout."""

    steps: tuple[str, ...] = ()
    # What git calls the branch that then has them.
    revision: str = "HEAD"
    # The other worktree to work in, if any.
    folder: str | None = None


class Commands:
    """`caller` is the agent's name, and `options` are what makes another command run as that agent."""

    def __init__(self, survey: Survey, caller: str, options: tuple[str, ...]) -> None:
        self._survey = survey
        self._caller = caller
        self._options = options
        # `new` uses no channel.
        pairs = zip(options[::2], options[1::2], strict=True)
        self._options_of_new = [word for pair in pairs if pair[0] != "--channel" for word in pair]

    def coord(self, *words: str) -> str:
        return command("rally-lint", "coord", *words, *self._options)

    def for_document(self, found: Found, item_id: str) -> Advice:
        need, route = found.need, self._route(found)
        read = command("rally-lint", "next", *self._options, "--read", item_id)
        if need.kind == "answer":
            return Advice(read)
        if need.kind == "merge":
            return self._merge(found, route)
        if need.kind == "verdict":
            advice = self.for_verdict(need, route.folder)
            steps = route.steps if need.reply else ()
            return Advice(_joined(*steps, advice.command), read, advice.help)
        if need.has_blanks:
            return Advice(read, help="Fill in the blanks in its file, above all `To`.")
        kind, help_text = _REPLIES[need.kind]
        thread: str | None = as_thread_name(need.path)
        if need.kind == "task" and (need.is_start or not found.place.is_read_whole):
            # The work is in the caller's own checkout, so its handoff goes there, and meets the task by its subject.
            route, thread = _Route(), None
        subject = need.subject if need.kind in ("task", "question", "failure") else None
        diff = self._diff(found.place) if kind == "review" else []
        reply = Reply(kind, thread, subject, route.folder, _joined(*route.steps), _joined(*diff))
        return Advice(_joined(*route.steps, self._new(reply)), _joined(read, *diff), help_text, reply)

    def _new(self, reply: Reply) -> str:
        words = ["rally-lint", "new", reply.kind]
        if reply.subject and reply.kind == "handoff":
            # A leading dash would make an option of it.
            words.append(reply.subject.lstrip("- ") or "Task")
        if reply.thread:
            words += ["--thread", reply.thread]
        words += self._options_of_new
        if reply.folder:
            words += ["--workdir", reply.folder]
        if reply.subject and reply.kind == "answer":
            words.append(f"--subject={reply.subject}")
        return command(*words)

    def for_verdict(self, need: Need, folder: str | None = None) -> Advice:
        # A leading dash would make an option of the step.
        step = step_name(need.step.lstrip("-"), need.part)
        if not need.reply:
            sending = self.coord("send", need.sender.lstrip("-") or "all", f"Please verify {step or 'the run'} again.")
            return Advice(sending, help="Supply the evidence first. Only a PASS lifts it.")
        # The user gives no PASS.
        word = "OVERRIDE" if need.reply == "PASS" and need.waits_on == USER else need.reply
        file = posixpath.join(folder or "", need.path)
        words = ["verdict", step or "run", word, "--coordination-file", file, "--evidence", _NO_EVIDENCE]
        return Advice(self.coord(*words), help=_VERDICT_REPLIES[word])

    def _diff(self, place: Place) -> list[str]:
        if place.commit is None or place.fork.base is None or not (place.fork.depth or place.uncommitted):
            return []
        base = place.fork.base[:_SHORT_ID]
        if not (place.folder and place.uncommitted):
            return [command("git", "diff", base, self._revision(place), "--")]
        git = ("git",) if place.is_here else ("git", "-C", str(place.folder))
        # A diff leaves out the files that git does not track yet.
        return [command(*git, "diff", base, "--"), command(*git, "status", "--short")]

    def _merge(self, found: Found, route: _Route) -> Advice:
        gate = "rally-lint gate"
        if route.folder:
            gate = f"({command('cd', route.folder)} && {gate})"
        steps = [*route.steps, gate]
        if found.need.path in found.place.uncommitted or not self._survey.defaults:
            return Advice(_joined(*steps), help="Then commit the work and its review.")
        default = self._survey.defaults[-1]
        holder = self._worktree_with(default)
        merge = ("merge", "--no-edit", route.revision)
        if holder and not holder.is_here:
            steps.append(command("git", "-C", str(holder.folder), *merge))
        elif holder and not route.steps:
            steps.append(command("git", *merge))
        else:
            steps += [command("git", "switch", default.local_name), command("git", *merge)]
        return Advice(_joined(*steps), help="Where work merges by request, stop after the gate and open one.")

    def _route(self, found: Found) -> _Route:
        place, here = found.place, self._survey.here
        if place.is_here:
            return _Route(revision=self._revision(place))
        merge = command("git", "merge", "--no-edit", self._revision(place))
        is_committed = found.need.path not in place.uncommitted
        is_own_branch = here.branch is not None and here.branch not in self._survey.defaults
        if is_committed and (place.is_default or (is_own_branch and here in found.behind)):
            return _Route((merge,), self._revision(here))
        if place.folder:
            return _Route(revision=self._revision(place), folder=str(place.folder))
        if is_own_branch and here.fork.depth == 0 and not here.uncommitted:
            # A branch with no work of its own may be the only one that this agent can push.
            return _Route((merge,), self._revision(here))
        for other in (place, *found.behind):
            if other.branch and self._can_switch_to(other.branch):
                switch = command("git", "switch", other.branch.name)
                return _Route((switch,) if other is place else (switch, merge), other.branch.name)
        name = self._new_branch_name(found.need)
        return _Route((command("git", "switch", "--no-track", "-c", name, self._revision(place)),), name)

    def _can_switch_to(self, branch: Branch) -> bool:
        is_free = self._worktree_with(branch) is None and branch not in self._survey.defaults
        return branch.is_local and is_free and _is_plain(branch.name)

    def _worktree_with(self, branch: Branch) -> Place | None:
        return next((one for one in self._survey.worktrees if one.branch == branch), None)

    def _new_branch_name(self, need: Need) -> str:
        thread = posixpath.splitext(posixpath.basename(need.path))[0]
        name = wanted = thread_name_for(f"{thread} {self._caller}")
        taken = {branch.name.partition("/")[0] for branch in self._survey.branches.values()}
        number = 1
        while name in taken:
            number += 1
            name = f"{wanted}-{number}"
        return name

    def _revision(self, place: Place) -> str:
        """Its branch's name if nothing could misread that, and else its commit's id."""
        branch = place.branch
        if (
            branch
            and _is_plain(branch.name)
            and (branch.is_local or f"refs/heads/{branch.name}" not in self._survey.branches)
        ):
            return branch.name
        return (place.commit or "HEAD")[:_SHORT_ID]


def _joined(*commands: str) -> str:
    return " && ".join(commands)


def _is_plain(name: str) -> bool:
    return re.fullmatch(_PLAIN_NAME, name) is not None and printable(name) == name
