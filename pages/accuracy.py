"""How good is it on rows it has not seen?"""

from explorer.ui.views.accuracy.page import render_page

render_page()
