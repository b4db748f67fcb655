"""Compares versions of protected files. It is given their text, and never runs git."""
