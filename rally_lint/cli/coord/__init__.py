"""`rally-lint coord`. `group.py` has the command itself, so that a repeated poll can do without click."""
