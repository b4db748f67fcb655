"""Puts a report in each output format."""
