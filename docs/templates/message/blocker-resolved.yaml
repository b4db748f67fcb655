SendMessage:
  type: message
  recipient: "{{TO}}"
  summary: What blocked you is out of the way
  content: |
    You can go on. {{RESOLUTION}}
