"""Locate the header, data rows and columns in a `Grid`."""
