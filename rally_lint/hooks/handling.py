"""Decides what each type of event needs. A step that fails lets the agent go on."""

import os

from rally_lint.hooks import late, tool_calls
from rally_lint.hooks.call import Call
from rally_lint.hooks.roles import Roles
from rally_lint.hosts.dialects import dialect_of
from rally_lint.hosts.event import EventType, command_of
from rally_lint.ops import saved_layout
from rally_lint.ops.hook_notes import ASK_EVERY_SECONDS, LOSS_NEWS, file_stat, firing_note, name_for
from rally_lint.ops.saved_layout import find_marked_root
from rally_lint.text.file_names import COMMAND_FILES
from rally_lint.text.paths import is_markdown

Answer = dict[str, object]

_BRIEFING_LIMIT = 1500
# The part of a briefing that is left for messages.
_BRIEFING_RESERVE = 300
_INBOX_LIMIT = 4000


def answer_to(call: Call) -> Answer:
    event = call.event
    call.notes.write(firing_note(event.host.id, is_guard=event.type is EventType.BEFORE_TOOL))
    if event.type is EventType.END:
        # Hosts allow little time for this one.
        call.pass_on_ids()
        if call.root:
            late.sessions.end(call, call.root)
        return {}
    call.note_subagent()
    handler = _Handler(call)
    with call.failing_alone():
        handler.keep_memory_copies()
    with call.failing_alone():
        handler.set_watch()
    steps = {
        EventType.BEFORE_TOOL: handler.before_tool,
        EventType.AFTER_TOOL: handler.after_tool,
        EventType.START: handler.start,
        EventType.STOP: handler.stop,
    }
    if event.type not in steps:
        return {}
    return steps[event.type]()


class _Handler:
    def __init__(self, call: Call) -> None:
        self.call = call
        self.event = call.event
        self.notes = call.notes
        self.dialect = dialect_of(call.event.host)
        self.roles = Roles(call)
        self.writes = tool_calls.writes_of(call.event, call.errors)
        self.paths = list(dict.fromkeys(write.path for write in self.writes if not write.is_search))
        self._watch: late.watching.Watch | None = None

    def before_tool(self) -> Answer:
        """A denial is given to each copy of an event, since a host may heed only one of the answers."""
        call, event = self.call, self.event
        if event.action == "message":
            reason, findings = late.messages.check(call)
            if reason:
                return self.dialect.denial(event, reason)
            return self._context(self._once(findings))
        self._note_memory_add()
        with call.failing_alone():
            places = self.roles.places_to_guard(self.writes)
            if places:
                reason = late.denials.reason_to_deny(call, self.writes, places)
                if reason:
                    return self.dialect.denial(event, reason)
        if self._watch:
            self._watch.begin()
        owners = self._owners()
        if owners and late.projects.at(call, self.paths[0]).configuration.peer_paths == "deny":
            return self.dialect.denial(event, owners)
        return self._context(self._lost_entries(), self._once(owners))

    def after_tool(self) -> Answer:
        parts = [self._late_briefing(), self._losses()]
        with self.call.failing_alone():
            parts.append(self._new_findings())
        with self.call.failing_alone():
            parts.append(self._broken_instructions())
        if not self.event.host.context_before_write:
            parts.append(self._once(self._owners()))
        return self._context(*parts, self._messages(_INBOX_LIMIT))

    def start(self) -> Answer:
        call = self.call
        if call.root is None or late.repeats.is_repeated_start(call):
            return {}
        self.notes.forget_old_sessions()
        call.take_over_ids()
        if self._watch:
            self._watch.begin()
        late.projects.at(call, call.root)
        text = _joined(self._lost_entries(), self._new_problems())
        with call.failing_alone():
            text = _joined(late.briefing.text(call, _BRIEFING_LIMIT - _BRIEFING_RESERVE - len(text)), text)
        return self._context(text, self._messages(_BRIEFING_LIMIT - len(text) - 1))

    def stop(self) -> Answer:
        call, event = self.call, self.event
        with call.failing_alone():
            # The agent's last few calls may not have reached the server.
            if call.root and late.channels.channel_type(call.root) == "shared":
                late.server.keep_alive_and_read(call, call.root, 0)
        if event.was_interrupted:
            return {}
        # A host also starts subagents of its own, as for compaction, which do nothing to files.
        has_worked = not event.subagent or (self._watch is not None and self._watch.has_begun)
        losses = self._losses() if has_worked and not event.is_repeated_stop else ""
        errors = for_user = ""
        paths = [path for name in self.notes.names(call.agent_note("changed")) for path in self.notes.lines(name)]
        with call.failing_alone():
            if paths:
                errors, for_user = late.findings.at_stop(call, paths)
        if losses or errors:
            return self.dialect.blocked_stop(_joined(losses, errors))
        return self.dialect.word_to_user(for_user) if for_user else {}

    def keep_memory_copies(self) -> None:
        """Of each memory that has changed since its copy was kept."""
        call, root = self.call, self.call.root
        if self.event.type is EventType.START:
            # A memory may have been made while no hook was looking.
            saved_layout.forget(self.notes, root)
        known = []
        if root:
            known = [os.path.join(root, path) for path in self.roles.layout_of(root).memories]
        written = [path for path in self.paths if path not in known and self.roles.may_have_role(path)]
        for path in (*known, *written):
            stat, note = file_stat(path), name_for("kept", path)
            if (self.notes.read(note) or "") == stat or os.path.isdir(path) or not find_marked_root(path):
                continue
            with call.failing_alone():
                is_memory = bool(late.memories.keep(call, [path]))
                self.notes.write(note, stat)
                if is_memory and path not in known:
                    saved_layout.forget(self.notes, root)

    def set_watch(self) -> None:
        """A tool that names its file changes no other, and needs no watch."""
        root = self.call.root
        if root and self.event.action in ("shell", None):
            self._watch = late.watching.Watch(self.call, root, self.roles.layout_of(root))
            self._watch.keep_copies()

    def _losses(self) -> str:
        """Entries that are gone and, after a command, any other protected text that has changed."""
        entries = self._lost_entries()
        with self.call.failing_alone():
            if self._watch and self.event.takes_context:
                return _joined(entries, self._watch.losses(self.paths, entries))
        return entries

    def _late_briefing(self) -> str:
        """For a subagent whose start the hook did not see, as under the settings of an earlier version."""
        call = self.call
        if self.event.subagent and call.root and self.event.takes_context:
            with call.failing_alone():
                if self.notes.is_first(call.agent_note("briefed", str(False))):
                    return late.briefing.text(call, _BRIEFING_LIMIT)
        return ""

    def _once(self, text: str) -> str:
        """For what would be said anew each time: nothing, if this is the second copy of the event."""
        return "" if not text or late.repeats.is_repeated_call(self.call) else text

    def _context(self, *parts: str) -> Answer:
        if not self.event.takes_context:
            return {}
        text = _joined(*parts, self._new_problems())
        if not text:
            return {}
        return self.dialect.context(self.event, text)

    def _note_memory_add(self) -> None:
        """An entry that the agent adds by command is its own, as one that it writes is."""
        command = " ".join(command_of(self.event).split())
        if "memory add" in command:
            self.notes.add_lines(self.call.agent_note("entries"), command.partition(" --decision")[0][:500])

    def _new_findings(self) -> str:
        documents = [path for path in self.paths if is_markdown(path) or self.roles.may_have_role(path)]
        documents = [path for path in documents if find_marked_root(path)]
        for path in documents:
            self.notes.write(self.call.agent_note("changed", path), path)
        if not documents or not self.event.takes_context:
            return ""
        return late.findings.new_findings(self.call, documents)

    def _broken_instructions(self) -> str:
        """Only a file that is gone, or one that defines commands, can have made an instruction false."""
        removed = {write.path for write in self.writes if write.is_removal}
        paths = [path for path in self.paths if path in removed or os.path.basename(path) in COMMAND_FILES]
        paths = [path for path in paths if find_marked_root(path)]
        if not paths or not self.event.takes_context:
            return ""
        return late.findings.broken_instructions(self.call, paths)

    def _lost_entries(self) -> str:
        if not self.event.takes_context or self.notes.age(LOSS_NEWS) is None:
            return ""
        return late.news.unheard(self.call)

    def _new_problems(self) -> str:
        """Each agent hears of a problem once."""
        lines = []
        with self.call.failing_alone():
            for problem in self.call.problems():
                if self.notes.is_first(self.call.agent_note("problem", problem)):
                    lines.append(late.projects.problem_notice(problem))
        return _joined(*lines)

    def _owners(self) -> str:
        with self.call.failing_alone():
            root = find_marked_root(self.paths[0]) if self.paths else None
            channel_type = late.channels.channel_type(root) if root else None
            if root and channel_type:
                server = late.server.channel_for(self.call, root) if channel_type == "shared" else None
                return late.peers.ownership_notice(self.call, root, self.paths, server)
        return ""

    def _messages(self, limit: int) -> str:
        """Any activity also shows that the agent is alive."""
        root = self.call.root
        has_just_asked_server = self.notes.is_younger(self.call.agent_note("asked"), ASK_EVERY_SECONDS)
        if has_just_asked_server and self.event.type is not EventType.START:
            return ""
        with self.call.failing_alone():
            channel_type = late.channels.channel_type(root) if root else None
            if root and channel_type == "shared":
                return late.server.keep_alive_and_read(self.call, root, limit)
            if root and channel_type == "folder":
                return late.inbox.keep_alive_and_read(self.call, root, limit)
        return ""


def _joined(*parts: str) -> str:
    return "\n".join(filter(None, parts))
