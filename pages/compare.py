"""What changes if I choose differently?"""

from explorer.ui.views.compare.page import render_page

render_page()
