"""Guards agents while they work. A hook runs on every tool call, so the linter is imported only when it is needed."""
