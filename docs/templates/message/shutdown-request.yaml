SendMessage:
  type: shutdown_request
  recipient: "{{TO}}"
  content: |
    {{REASON}}
