"""Typed tables: reading, writing, edits, column roles and size limits."""
