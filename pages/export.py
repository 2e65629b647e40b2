"""How do I take it with me?"""

from explorer.ui.views.export.page import render_page

render_page()
