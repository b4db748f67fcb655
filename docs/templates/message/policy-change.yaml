SendMessage:
  type: broadcast
  summary: A new rule holds for the whole team
  content: |
    [POLICY CHANGE] {{POLICY}}
