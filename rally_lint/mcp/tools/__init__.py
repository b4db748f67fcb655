"""The tools, by subject. Each asks an operation, and keeps its answer short."""
