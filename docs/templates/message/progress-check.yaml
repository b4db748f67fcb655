SendMessage:
  type: message
  recipient: "{{TO}}"
  summary: Asking how far your task has come
  content: |
    Where does {{TASK}} stand? Say what is done, what is left and what holds you up.
