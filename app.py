"""The entry point, which only routes. Start the app with `streamlit run app.py`."""

import streamlit as st

from explorer.ui import server, shell
from explorer.ui.navigation import PageId


def main() -> None:
    pages = [st.Page(page.script_path, title=page.label, default=page is PageId.DATA) for page in PageId]
    shell.render_shell(st.navigation(pages, position="top"))


app = st.App(main, routes=server.ROUTES, lifespan=server.manage_lifespan, on_script_error=shell.handle_script_error)
