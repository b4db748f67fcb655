"""The kinds of document, compiled from their schemas."""
