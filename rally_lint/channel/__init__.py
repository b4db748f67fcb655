"""Stores the live events that agents share. `interface.Channel` is all that other packages use to reach them."""
