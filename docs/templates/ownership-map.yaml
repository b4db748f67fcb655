ownership_map:
  "{{FIRST_TEAMMATE}}":
    exclusive_write: ["{{FIRST_FILES}}"]
    shared_read: ["{{SECOND_FILES}}"]
  "{{SECOND_TEAMMATE}}":
    exclusive_write: ["{{SECOND_FILES}}"]
    shared_read: ["{{FIRST_FILES}}"]
