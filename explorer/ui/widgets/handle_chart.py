"""A chart with a handle that the user drags, or moves with the arrow keys."""

from collections.abc import Sequence
from typing import NamedTuple

from explorer.plotting.theme import Figure
from explorer.ui.components import EventHandler, mount_component
from explorer.web.assets import Component
from explorer.web.payloads import build_chart_payload


class HandleStop(NamedTuple):
    x: float
    y: float
    text: str  # displayed above the chart while the handle is here
    value: float  # passed to `on_change`


def render_handle_chart(
    figure: Figure,
    stops: Sequence[HandleStop],
    index: int,
    on_change: EventHandler,
    *,
    label: str,
    key: str,
    height: str,
    snaps_by_x: bool = False,
) -> None:
    """The handle starts at `stops[index]`. `label` is its accessible name."""
    payload = {
        "chart": build_chart_payload(figure, file_name=key, height=height),
        "stops": [stop._asdict() for stop in stops],
        "index": index,
        "label": label,
        "snapsByX": snaps_by_x,
    }
    mount_component(Component.HANDLE_CHART, key, payload, change=on_change)
