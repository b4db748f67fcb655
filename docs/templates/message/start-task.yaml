SendMessage:
  type: message
  recipient: "{{TO}}"
  summary: Your task, its files and its criteria
  content: |
    ## Task Start Instruction

    ### Overview
    {{OVERVIEW}}

    ### File Ownership
    - exclusive_write: {{EXCLUSIVE_WRITE}}
    - shared_read: {{SHARED_READ}}

    ### Completion Criteria
    - {{COMPLETION_CRITERIA}}
