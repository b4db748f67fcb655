"""Reading, writing and locking files, and running git."""
