"""The Prepare pane."""
