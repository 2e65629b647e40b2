"""Why this size?"""

from explorer.ui.views.prune.page import render_page

render_page()
