"""Asks each front end about one project, as its user would, and boils the answer down to what can be compared."""

import html
import json
import re
import subprocess
from functools import cached_property

from rally_lint import lint_paths
from tests.lsp.connection import Connection
from tests.mcp.client import connected
from tests.support import PROGRAM


class FrontEnds:
    def __init__(self, repo, scratch):
        self.repo, self.scratch = repo, scratch

    def rules(self, path):
        """For each front end, the rules that it reports in a file."""
        answers = {
            "command line": [one["rule"] for one in self.repo.json("check")["findings"] if one["path"] == path],
            "API": [one.rule for one in lint_paths(self.repo.root).diagnostics if one.path == path],
            "hook": re.findall(r"(?:error|warning)\[([a-z-]+)\]", self.told_after_writing(path)),
            "editor": [one["code"] for one in self.editor(path)[0]],
            "MCP": [one["rule"] for one in self.tools("check")[0]["findings"] if one["path"] == path],
            "site": self._rules_on_site(path),
        }
        return {name: set(rules) for name, rules in answers.items()}

    def hook(self, event, tool=None, given=None):
        payload = {"hook_event_name": event, "session_id": "one", "cwd": str(self.repo.root)}
        if tool:
            payload |= {"tool_name": tool, "tool_input": given}
        done = self.repo.run("hook", input=json.dumps(payload))
        assert done.returncode == 0
        return json.loads(done.stdout).get("hookSpecificOutput", {})

    def told_after_writing(self, path):
        given = {"file_path": str(self.repo.root / path), "content": self.repo.read(path)}
        return self.hook("PostToolUse", "Write", given).get("additionalContext", "")

    def denies_writing(self, path, text):
        given = {"file_path": str(self.repo.root / path), "content": text}
        return self.hook("PreToolUse", "Write", given).get("permissionDecision") == "deny"

    def briefing(self):
        return self.hook("SessionStart").get("additionalContext", "")

    def tools(self, *names):
        """The MCP server's result for each, or its error's text."""
        with connected(self.repo.root) as server:
            results = [server.start(name, {}).result() for name in names]
        return [result.structured_content or result.content[0].text for result in results]

    def editor(self, path):
        """The diagnostics for a file as it is opened, and the messages that came before them."""
        pipe = subprocess.PIPE
        with subprocess.Popen([PROGRAM, "lsp"], cwd=self.repo.root, stdin=pipe, stdout=pipe) as server:
            try:
                connection = Connection(server)
                connection.start()
                opened = {"uri": (self.repo.root / path).as_uri(), "languageId": "markdown", "version": 1}
                connection.send("textDocument/didOpen", {"textDocument": opened | {"text": self.repo.read(path)}})
                said = []
                while (message := connection.receive()).get("method") != "textDocument/publishDiagnostics":
                    said.append(message.get("params", {}).get("message", ""))
                return message["params"]["diagnostics"], " ".join(said)
            finally:
                server.kill()

    @cached_property
    def _site(self):
        done = self.repo.run("site", "export", str(self.scratch))
        assert done.returncode == 0, done.stderr
        return self.scratch

    def page(self, name):
        return html.unescape((self._site / name).read_text("utf-8"))

    def _rules_on_site(self, path):
        by_file = self.page("reports/health.md").split("<h3")[1:]
        own = "".join(part for part in by_file if f"<code>{path}</code>" in part.partition("</h3>")[0])
        return re.findall(r'href="[^"]*rules/([a-z-]+)', own)
