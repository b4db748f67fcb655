"""Live coordination through a channel of small files, in build-loop's formats."""
