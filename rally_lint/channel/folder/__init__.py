"""The channel as a folder on this machine, in build-loop's format."""
