"""Builds the JSON that each script in `static/` receives as `data`. Every `height` is a CSS length."""

from typing import Any

type Payload = dict[str, Any]


def build_chart_payload(
    figure: dict[str, Any], *, file_name: str, height: str, clickable: bool = False, draggable: bool = False
) -> Payload:
    """`file_name` is the stem of the image that the chart's save buttons download."""
    return {"figure": figure, "fileName": file_name, "height": height, "clickable": clickable, "draggable": draggable}
