"""What am I learning from?"""

from explorer.ui.views.data.page import render_page

render_page()
