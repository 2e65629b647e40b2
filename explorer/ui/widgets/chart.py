"""A Plotly chart that updates in place. `st.plotly_chart` is remounted, and flickers, when its figure changes."""

from explorer.plotting.theme import Figure
from explorer.ui.components import EventHandler, mount_component
from explorer.web.assets import Component
from explorer.web.payloads import build_chart_payload


def render_chart(
    figure: Figure, key: str, height: str, on_click: EventHandler | None = None, on_drag: EventHandler | None = None
) -> None:
    """`on_click` receives the point's `customdata`, and `on_drag` an x-axis value. `key` also names a saved image."""
    payload = build_chart_payload(
        figure, file_name=key, height=height, clickable=bool(on_click), draggable=bool(on_drag)
    )
    mount_component(Component.CHART, key, payload, click=on_click, drag=on_drag)
