"""Validates documents with jsonschema, and puts its errors in plain words."""
