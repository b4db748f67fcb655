SendMessage:
  type: message
  recipient: "{{TO}}"
  summary: Something new that bears on your task
  content: |
    {{CONTEXT}}
