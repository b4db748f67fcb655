"""The parts of `install` and `uninstall`: a host's hooks, its MCP server and its guide."""
