"""Threads, claims and approvals."""
