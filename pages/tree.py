"""What was learned?"""

from explorer.ui.views.tree.page import render_page

render_page()
