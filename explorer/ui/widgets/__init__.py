"""Widgets that several views share. None of them imports a view."""
