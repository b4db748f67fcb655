"""The channel on a Redis or Valkey server, for agents on several machines."""
