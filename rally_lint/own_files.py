"""The files that rally-lint itself keeps at a project's root, whatever its conventions."""

CONFIG_FILE = "rally-lint.toml"
PYPROJECT = "pyproject.toml"
BASELINE = "rally-lint-baseline.json"
STATE_FOLDER = ".rally-lint"
CACHE_FOLDER = ".rally-lint-cache"
