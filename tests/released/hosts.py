"""The events that each released host sends to its hook."""

import json

HOSTS = ("claude", "codex", "cursor")
SETTINGS = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "cursor": ".cursor/hooks.json"}


def event(host, root, name, tool=None, given=None):
    payload = {"cwd": str(root), "session_id": "one"}
    if host == "cursor":
        name = name[0].lower() + name[1:]
        payload = {"conversation_id": "one", "cursor_version": "2", "workspace_roots": [str(root)]}
    payload["hook_event_name"] = name
    if tool:
        payload |= {"tool_name": tool, "tool_input": given}
    return json.dumps(payload)


def write_event(host, root, path, text, name="PreToolUse"):
    if host == "codex":
        lines = "".join(f"+{line}\n" for line in text.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n"
        return event(host, root, name, "apply_patch", {"command": patch})
    return event(host, root, name, "Write", {"file_path": str(root / path), "content": text})


def shell_event(host, root, command, name="PreToolUse"):
    return event(host, root, name, "Shell" if host == "cursor" else "Bash", {"command": command})
