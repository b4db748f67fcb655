"""Stores the live events that agents share."""
