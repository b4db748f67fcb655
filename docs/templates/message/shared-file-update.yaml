SendMessage:
  type: broadcast
  summary: A file that you all read has changed
  content: |
    [SHARED FILE UPDATE] {{FILE}} has changed. {{CHANGE}}
