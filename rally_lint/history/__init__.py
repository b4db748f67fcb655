"""Compares versions of protected files. It is given their text, and never runs git.

Start at `change`, which looks at all the protected files together and picks a comparison for each:

- `append_only` for a memory or a log of verdicts, which may gain text but not lose any;
- `immutable` for the system rules, which may not change at all;
- `branch` for what the commits after the base added, which may be edited but not dropped.

Each reads a version as a `ProtectedText`, made of `rows` and `blocks`, and reports a `Loss`.
"""
