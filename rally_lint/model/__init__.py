"""What documents mean: threads, runs, memories, messages and ownership."""
