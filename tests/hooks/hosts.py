"""Plays a host: reads the installed settings, and runs their command in a shell with that host's payload."""

import json
import os
import re
import subprocess

from rally_lint.hooks.call import Call
from rally_lint.hooks.handling import answer_to
from rally_lint.hosts.catalog import hosts_with_hooks
from rally_lint.hosts.dialects import read_event
from tests.support import PROGRAM

ON_PATH = {"PATH": os.path.dirname(PROGRAM) + os.pathsep + os.environ["PATH"]}


class Host:
    def __init__(self, name, project, session="one"):
        self.name, self.project, self.session = name, project, session

    def send(self, event, tool=None, given=None, prefix=b"", **more):
        payload = {"cwd": str(self.project.root), "session_id": self.session}
        if self.name == "cursor":
            event, tool = event[0].lower() + event[1:], {"Bash": "Shell"}.get(tool, tool)
            payload = {"conversation_id": self.session, "cursor_version": "2", "workspace_roots": [payload["cwd"]]}
        payload |= {"hook_event_name": event} | ({"tool_name": tool, "tool_input": given} if tool else {}) | more
        entries = json.loads(self.project.read(hosts_with_hooks()[self.name].settings_file))["hooks"][event]
        (entry,) = [one for one in entries if re.fullmatch(one.get("matcher", ".*"), tool or "")]
        done = subprocess.run(
            entry.get("hooks", [entry])[0]["command"],
            shell=True,
            cwd=self.project.root,
            env=os.environ | ON_PATH,
            input=prefix + json.dumps(payload).encode(),
            capture_output=True,
            check=True,
        )
        self.stderr = done.stderr.decode()
        return json.loads(done.stdout)

    def write(self, path, text, event="PreToolUse"):
        if self.name == "codex":
            lines = "".join(f"+{line}\n" for line in text.splitlines())
            return self.patch(f"*** Add File: {path}\n{lines}", event)
        return self.send(event, "Write", {"file_path": str(self.project.root / path), "content": text})

    def wrote(self, path, text):
        self.project.write(path, text)
        return self.write(path, text, "PostToolUse")

    def patch(self, body, event="PreToolUse"):
        return self.send(event, "apply_patch", {"command": f"*** Begin Patch\n{body}*** End Patch\n"})

    def shell(self, command, event="PreToolUse"):
        return self.send(event, "Bash", {"command": command})


def denial(answer):
    inner = answer.get("hookSpecificOutput", answer)
    assert (answer.get("permission") or answer.get("decision") or inner.get("permissionDecision")) == "deny", answer
    return answer.get("agent_message") or answer.get("reason") or inner["permissionDecisionReason"]


def context(answer):
    inner = answer.get("hookSpecificOutput", answer)
    assert "permissionDecision" not in inner
    return answer.get("additional_context") or inner.get("additionalContext", "")


def answer_for(payload, host=None):
    """The hook's answer, worked out in this process. Only for tests to which the installed command adds nothing."""
    errors = []
    answer = answer_to(Call(read_event(json.dumps(payload).encode(), hosts_with_hooks().get(host)), errors))
    assert errors == []
    return answer


def ask(project, event, tool=None, given=None, session="one", host=None, **more):
    payload = {"hook_event_name": event, "cwd": str(project.root), "session_id": session}
    return answer_for(payload | {"tool_name": tool, "tool_input": given} | more, host)


def run_installed(project, command, payload, cwd=".", env=ON_PATH):
    """What a command from a host's settings prints."""
    done = subprocess.run(
        ["/bin/sh", "-c", command],
        cwd=project.root / cwd,
        env=os.environ | env,
        input=json.dumps(payload).encode(),
        capture_output=True,
        check=True,
    )
    return json.loads(done.stdout or "{}")


def ask_shell(project, command):
    return ask(project, "PreToolUse", "Bash", {"command": command})


def ask_write(project, path, text="", event="PreToolUse", session="one"):
    return ask(project, event, "Write", {"file_path": path, "content": text}, session)
