"""Masks tokens and hidden characters in what the hook says. Most calls say nothing, and need not load this."""

from rally_lint.text.wording import safe_data, safe_text

__all__ = ["safe_data", "safe_text"]
