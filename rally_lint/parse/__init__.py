"""Text to documents: plain data, with a span for every value."""
