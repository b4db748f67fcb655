"""Finds what a document says that the repository can bear out or not: paths, commands, dates and finished work.

It reads only the document's text, and `lint/lookup/` then looks each mention up. Start at `finding`.
Wherever the text gives a reason why a thing may be absent, the mention is left out. `excuses` has those reasons.
"""
