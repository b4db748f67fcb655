"""Makes documents, configurations and schemas."""
