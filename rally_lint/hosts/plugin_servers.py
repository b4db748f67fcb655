"""What a plugin's server can find out when its host starts it in the plugin's folder, as Copilot does."""

import os
from contextlib import suppress
from pathlib import Path

import yaml

_PLUGIN_VARIABLES = ("PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT")


def is_plugins_folder(folder: Path) -> bool:
    plugins = [os.environ[name] for name in _PLUGIN_VARIABLES if os.environ.get(name)]
    return any(folder == Path(plugin).resolve() for plugin in plugins)


def folder_of_session() -> Path | None:
    """Copilot tells the server only the session's id. Its record of that session has the folder."""
    home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    record = Path(home, "session-state", os.environ.get("COPILOT_AGENT_SESSION_ID", ""), "workspace.yaml")
    with suppress(OSError, yaml.YAMLError, KeyError, TypeError):
        return Path(yaml.safe_load(record.read_bytes())["cwd"])
    return None
