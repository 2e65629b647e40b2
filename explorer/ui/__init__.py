"""All Streamlit code: the shell, the sidebar, the session, shared widgets, and a view for each page."""
