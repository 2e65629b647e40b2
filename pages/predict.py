"""What does it say about this row, and why?"""

from explorer.ui.views.predict.page import render_page

render_page()
