ownership_map:
  codex:
    exclusive_write: ["src/**"]
  cursor:
    exclusive_write: ["web/**"]
    shared_read: ["src/**"]
---
SendMessage:
  type: message
  recipient: cursor
  summary: Start work on the departure board
  content: |
    ## Task Start Instruction

    ### Overview
    Show the next six sailings, and why any is cancelled.

    ### File Ownership
    - exclusive_write: web/**
    - shared_read: src/**

    ### Completion Criteria
    - A cancelled sailing shows its reason in words
---
SendMessage:
  type: broadcast
  summary: The tide lookup can now raise an error
  content: |
    [SHARED FILE UPDATE] `height_at` in src/tides.py raises LookupError when no table covers the moment.
