"""Spans, encodings, globs, dates and wording. Nothing here knows the protocol's documents."""
