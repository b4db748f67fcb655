"""The parts of `next_items`: where it looks, what it finds there, and the command for each item."""
