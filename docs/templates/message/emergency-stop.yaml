SendMessage:
  type: broadcast
  summary: Stop all work and wait for word
  content: |
    [EMERGENCY STOP] Write nothing more until the lead says so. {{REASON}}
