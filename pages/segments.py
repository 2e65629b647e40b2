"""Which groups matter, and how sure is that?"""

from explorer.ui.views.segments.page import render_page

render_page()
