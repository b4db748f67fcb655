"""The operations on the memory, one module for each. This file stays empty, so that a command loads only its own."""
