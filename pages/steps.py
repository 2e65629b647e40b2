"""Why this split?"""

from explorer.ui.views.steps.page import render_page

render_page()
