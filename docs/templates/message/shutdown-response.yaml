SendMessage:
  type: shutdown_response
  request_id: "{{REQUEST_ID}}"
  approve: true
