"""Reads a project's memory, and works out changes to it as drafts. Only the last good copies are written here."""
