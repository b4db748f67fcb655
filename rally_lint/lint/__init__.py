"""Runs the engine over many files: selection, context, cache, baseline and workers."""
