"""Plotly figures as JSON-serializable dictionaries. The page adds its own font and background."""
