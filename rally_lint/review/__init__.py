"""Threads, claims and approvals. Start at `coverage`, which gives each changed file its verdict.

- What changed: `change`, `graph`, `contents`, `exemptions`.
- What the threads say: `statements`, `records`, `timeline`, `thread`, `claims`, `copies`, gathered in `reviews`.
- Which approvals count: `thread_approvals`, `bindings`, `authorship`, `rejections`, `host_approvals`, `reverts`.
- Whether they cover the change: `approval`, `patches`, `rebasing`, `composing`, `moves`.
- What `new` writes: `signing`.
"""
