SendMessage:
  type: plan_approval_response
  request_id: "{{REQUEST_ID}}"
  recipient: "{{TO}}"
  approve: false
  content: |
    {{FEEDBACK}}
