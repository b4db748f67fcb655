"""Edits to a memory's text. Each is a list of splices; nothing here touches the disk."""
