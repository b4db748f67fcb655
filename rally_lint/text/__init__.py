"""Spans, encodings, globs, dates and wording. It needs only the standard library."""
