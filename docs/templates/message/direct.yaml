SendMessage:
  to: "{{TO}}"
  summary: "{{SUMMARY}}"
  message: |
    {{MESSAGE}}
