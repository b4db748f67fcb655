"""Gathers what the engine needs from the disk and from git."""
