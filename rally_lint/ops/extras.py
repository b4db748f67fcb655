"""Says whether the MCP server has the SDK that it needs, without loading it."""

from importlib.metadata import PackageNotFoundError, version

_SDK_MAJOR = "2"
MCP_ADVICE = 'In the clone of rally-lint, run `pipx install --force ".[mcp]"`, or `pip install ".[mcp]"`.'


def has_mcp_sdk() -> bool:
    try:
        return version("mcp").partition(".")[0] == _SDK_MAJOR
    except PackageNotFoundError:
        return False
