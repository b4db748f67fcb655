"""How each host is pointed at the mock model and started, and how a model calls its tools."""

import json
import shlex

from tests.hosts import packages
from tests.hosts.isolation import MODEL_URL
from tests.hosts.wire_formats import Call

# A busy machine must not make a host give up on the MCP server.
_PATIENCE_SECONDS = 300


class Driver:
    """`id` is the host's program, and its name in `rally-lint install`. `tool` is its name in the channel."""

    @property
    def program(self):
        return packages.PROGRAMS / self.id

    def command(self, prompt):
        return [self.program, *self.arguments(prompt)]

    def settings(self, project):
        """Files in the home folder."""
        return {}

    def report(self, text):
        """The reply with which a subagent ends."""
        return text


class Claude(Driver):
    id = "claude"
    tool = "claude_code"
    title = "Claude Code"
    package = "@anthropic-ai/claude-code"
    install_plugin = "install"
    permissions = (
        "--permission-mode=acceptEdits",
        "--allowedTools=Bash,Read,Write,Edit,Agent,mcp__rally-lint,mcp__plugin_rally-lint_rally-lint",
    )

    def environment(self):
        return {
            "ANTHROPIC_BASE_URL": MODEL_URL,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "MCP_CONNECTION_NONBLOCKING": "0",
            "MCP_CONNECT_TIMEOUT_MS": f"{_PATIENCE_SECONDS}000",
            "MCP_TIMEOUT": f"{_PATIENCE_SECONDS}000",
        }

    def arguments(self, prompt):
        return ["-p", prompt, *self.permissions]

    def shell(self, command):
        return Call("Bash", {"command": command})

    def read(self, file):
        return Call("Read", {"file_path": str(file)})

    def create(self, file, text):
        return Call("Write", {"file_path": str(file), "content": text})

    def remove_line(self, file, line):
        return Call("Edit", {"file_path": str(file), "old_string": f"{line}\n", "new_string": ""})

    def delegate(self, prompt):
        task = {"description": "Help", "prompt": prompt, "subagent_type": "general-purpose"}
        return [Call("Agent", task | {"run_in_background": False})]

    def mcp(self, tool, arguments, *, from_plugin=False):
        server = "plugin_rally-lint_rally-lint" if from_plugin else "rally-lint"
        name = f"mcp__{server}__{tool}"
        return [Call("ToolSearch", {"query": f"select:{name}"}), Call(name, arguments)]


class ClaudeWithClear(Claude):
    """After the first prompt, the user types /clear and then a second one."""

    second_prompt = "Start on the tickets."

    def command(self, prompt):
        texts = (prompt, "/clear", self.second_prompt)
        turns = [json.dumps({"type": "user", "message": {"role": "user", "content": text}}) for text in texts]
        streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        claude = shlex.join([str(self.program), "-p", *self.permissions, *streams])
        # Each turn is typed when the one before it has ended.
        script = f"""
            : > "$TMPDIR/printed"
            for turn; do
                printf '%s\\n' "$turn"
                typed=$((typed + 1))
                until [ "$(grep -c '"type":"result"' "$TMPDIR/printed")" -ge $typed ]; do sleep 0.2; done
            done | {claude} >> "$TMPDIR/printed"
        """
        return ["sh", "-c", script, "sh", *turns]


def _patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


def _patch_that_creates(file, text):
    return _patch(f"*** Add File: {file}", *(f"+{line}" for line in text.splitlines()))


def _patch_that_removes(file, line):
    return _patch(f"*** Update File: {file}", "@@", f"-{line}")


class Codex(Driver):
    id = tool = "codex"
    title = "Codex"
    package = "@openai/codex"
    install_plugin = "add"

    def environment(self):
        return {"MOCK_KEY": "dummy"}

    def settings(self, project):
        configuration = f"""\
model_provider = "mock"
mcp_optional_startup_grace_ms = {_PATIENCE_SECONDS}000
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.mock]
name = "mock"
base_url = "{MODEL_URL}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[projects.{json.dumps(str(project))}]
trust_level = "trusted"
"""
        return {".codex/config.toml": configuration}

    def arguments(self, prompt):
        return ["exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust", prompt]

    def _use(self, tool, argument):
        """Codex's models call their tools from JavaScript."""
        return Call("exec", f'// @exec: {{"yield_time_ms": 300000}}\ntext(await tools.{tool}({json.dumps(argument)}))')

    def shell(self, command):
        return self._use("exec_command", {"cmd": command, "yield_time_ms": 30_000})

    def read(self, file):
        return self.shell(f"cat {file}")

    def create(self, file, text):
        return self._use("apply_patch", _patch_that_creates(file, text))

    def remove_line(self, file, line):
        return self._use("apply_patch", _patch_that_removes(file, line))

    def delegate(self, prompt):
        return [
            Call("spawn_agent", {"task_name": "helper", "message": prompt, "fork_turns": "none"}, "collaboration"),
            Call("wait_agent", {"timeout_ms": _PATIENCE_SECONDS * 1000}, "collaboration"),
        ]

    def mcp(self, tool, arguments, *, from_plugin=False):
        return [self._use(f"mcp__rally_lint__{tool}", arguments)]


class Copilot(Driver):
    id = tool = "copilot"
    title = "Copilot"
    package = "@github/copilot"
    install_plugin = "install"

    def environment(self):
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{MODEL_URL}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "claude-sonnet-4.5",
            # Or it unpacks 235 MB of itself into each new home folder.
            "COPILOT_PKG_CACHE_HOME": str(packages.FOLDER / "copilot"),
        }

    def settings(self, project):
        # The folder above has the worktrees too. `--trust-folder` in a subfolder would load none of the root's hooks.
        return {".copilot/config.json": json.dumps({"trustedFolders": [str(project.parent)]})}

    def arguments(self, prompt):
        return ["-p", prompt, "--allow-all-tools", "--allow-all-paths", "--no-auto-update"]

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it", "initial_wait": _PATIENCE_SECONDS})

    def read(self, file):
        return Call("view", {"path": str(file)})

    def create(self, file, text):
        return Call("create", {"path": str(file), "file_text": text})

    def remove_line(self, file, line):
        return Call("edit", {"path": str(file), "old_str": f"{line}\n", "new_str": ""})

    def delegate(self, prompt):
        task = {"name": "helper", "description": "Help", "prompt": prompt, "agent_type": "general-purpose"}
        return [Call("task", task | {"mode": "sync"})]

    def mcp(self, tool, arguments, *, from_plugin=False):
        return [Call(f"rally-lint-{tool}", arguments)]


class CopilotWithPatches(Copilot):
    """With a GPT model, Copilot offers `apply_patch` in place of `create` and `edit`."""

    def environment(self):
        return super().environment() | {"COPILOT_MODEL": "gpt-5.4", "COPILOT_PROVIDER_WIRE_API": "responses"}

    def create(self, file, text):
        return Call("apply_patch", _patch_that_creates(file, text))

    def remove_line(self, file, line):
        return Call("apply_patch", _patch_that_removes(file, line))


class Gemini(Driver):
    id = tool = "gemini"
    title = "Gemini"
    package = "@google/gemini-cli"

    def environment(self):
        return {"GOOGLE_GEMINI_BASE_URL": MODEL_URL, "GEMINI_API_KEY": "dummy", "GEMINI_CLI_TRUST_WORKSPACE": "true"}

    def settings(self, project):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        return {".gemini/settings.json": json.dumps(settings)}

    def arguments(self, prompt):
        return ["-p", prompt, "--model", "gemini-2.5-pro", "--approval-mode", "yolo"]

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def read(self, file):
        return Call("read_file", {"file_path": str(file)})

    def create(self, file, text):
        return Call("write_file", {"file_path": str(file), "content": text})

    def remove_line(self, file, line):
        change = {"old_string": f"{line}\n", "new_string": "", "instruction": "Remove the line"}
        return Call("replace", {"file_path": str(file)} | change)

    def delegate(self, prompt):
        return [Call("invoke_agent", {"agent_name": "generalist", "prompt": prompt})]

    def report(self, text):
        return Call("complete_task", {"result": {"response": text}})

    def mcp(self, tool, arguments, *, from_plugin=False):
        return [Call(f"mcp_rally-lint_{tool}", arguments)]


class OpenCode(Driver):
    id = tool = "opencode"
    title = "OpenCode"
    package = "opencode-ai"

    def environment(self):
        return {
            "OPENCODE_DISABLE_MODELS_FETCH": "true",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "true",
            # Or it waits a minute for the download of its plugins' types.
            "npm_config_offline": "true",
        }

    def settings(self, project):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{MODEL_URL}/v1", "apiKey": "dummy"},
            "models": {"m": {}},
        }
        return {".config/opencode/opencode.json": json.dumps({"model": "mock/m", "provider": {"mock": provider}})}

    def arguments(self, prompt):
        return ["run", "--auto", prompt]

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it"})

    def read(self, file):
        return Call("read", {"filePath": str(file)})

    def create(self, file, text):
        return Call("write", {"filePath": str(file), "content": text})

    def remove_line(self, file, line):
        return Call("edit", {"filePath": str(file), "oldString": f"{line}\n", "newString": ""})

    def delegate(self, prompt):
        return [Call("task", {"description": "Help", "prompt": prompt, "subagent_type": "general"})]

    def mcp(self, tool, arguments, *, from_plugin=False):
        return [Call(f"rally-lint_{tool}", arguments)]

    def as_server(self):
        return OpenCodeServer()


class OpenCodeServer(OpenCode):
    """`opencode run` exits as soon as the model stops. A server stays, as the terminal interface does."""

    # The script's last call makes this file.
    last_file = "finished"

    def command(self, prompt):
        script = f"""
            "$0" serve --hostname 127.0.0.1 --port 4096 > "$TMPDIR/server" 2>&1 &
            until grep -qs listening "$TMPDIR/server"; do sleep 0.2; done
            "$0" run --attach http://127.0.0.1:4096 --auto "$1" || exit
            until [ -e {self.last_file} ]; do sleep 0.2; done
        """
        return ["sh", "-c", script, self.program, prompt]


CLAUDE, CODEX, COPILOT, GEMINI, OPENCODE = DRIVERS = Claude(), Codex(), Copilot(), Gemini(), OpenCode()
