"""Mounts a player, and answers its requests for frames and resources."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from explorer.project.view_state import TransientViewState
from explorer.ui import session
from explorer.ui.callbacks import get_state_value
from explorer.ui.components import EventHandler, mount_component
from explorer.web.assets import Component
from explorer.web.lesson import Lesson, build_page
from explorer.web.payloads import Payload

# A short first page paints sooner, and the browser then requests what it needs.
_FIRST_PAGE_STEP_COUNT = 6


@dataclass
class _HandledAction(TransientViewState):
    """The browser repeats an action in each request until one is acknowledged."""

    action_id: str | None = None


def render_player(
    component: Component,
    lesson: Lesson,
    *,
    lesson_key: str,
    step_number: int,
    on_seek: Callable[[int], None],
    actions: Mapping[str, EventHandler] | None = None,
    settings: Payload | None = None,
    height: str = "calc(100vh - 75px)",
) -> None:
    """`lesson_key` must change whenever the frames do. `on_seek` and `actions` run as Streamlit callbacks."""

    def handle_request(request: Payload) -> None:
        if request["lessonKey"] != lesson_key:
            return
        if request["stepNumber"] is not None:
            on_seek(request["stepNumber"])
        action, handled = request["action"], session.get_view(_HandledAction)
        if action and actions and action["id"] != handled.action_id:
            handled.action_id = action["id"]
            actions[action["name"]](action["value"])

    request = (get_state_value(component.value) or {}).get("request") or {}
    if request.get("lessonKey") == lesson_key:
        page = build_page(lesson, request["stepNumbers"], request["resourceKeys"])
    else:
        page = build_page(lesson, range(step_number, lesson.step_count + 1)[:_FIRST_PAGE_STEP_COUNT])
    payload = page | {
        "lessonKey": lesson_key,
        "requestId": request.get("id"),
        "stepNumber": step_number,
        "stepCount": lesson.step_count,
        "height": height,
        "settings": settings or {},
    }
    mount_component(component, component.value, payload, request=handle_request)
