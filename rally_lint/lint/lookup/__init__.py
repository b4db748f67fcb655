"""Looks up what documents mention in the repository's files and history, and gives the rules the evidence.

Start at `lint/uncached/lookups`. `repository` holds what the others ask of git,
and reads the history only when one asks for it.
"""
