"""Reads a repository: its root, configuration, trees, base and commits."""
