"""The format that the player reads: numbered frames, and the resources that frames share or load on demand."""

import json
import time
from collections.abc import Iterable
from typing import Protocol

from explorer.web.payloads import Payload

MAX_PAGE_STEP_COUNT = 40
MAX_OFFLINE_STEP_COUNT = 600
MAX_OFFLINE_BYTES = 12_000_000

# A page ends early once it has taken this long, so that the steps of a large node arrive as they are built.
_PAGE_TIMEOUT_SECONDS = 0.12


class Lesson(Protocol):
    """A sequence of steps.

    A frame has `caption`, `sentence` and `notes`, which the player displays, and `resourceKeys`, which name the
    resources that are delivered with it. It may have `optionalKeys`, which are loaded on demand, and `buttons`, each
    with a `label`, an `action` and a `value`. Its other fields are read by the stage.
    """

    @property
    def step_count(self) -> int: ...

    def build_frame(self, step_number: int) -> Payload: ...

    def build_resource(self, key: str) -> Payload: ...


def build_page(
    lesson: Lesson,
    step_numbers: Iterable[int],
    resource_keys: Iterable[str] = (),
    timeout: float = _PAGE_TIMEOUT_SECONDS,
) -> Payload:
    """Return the resources for `resource_keys` and the frames of `step_numbers`: at least one, until `timeout`."""
    deadline = time.monotonic() + timeout
    page: Payload = {"frames": {}, "resources": {}}
    _add_resources(page, lesson, resource_keys)
    for step_number in step_numbers:
        _add_frame(page, lesson, step_number)
        if len(page["frames"]) == MAX_PAGE_STEP_COUNT or time.monotonic() > deadline:
            break
    return page


def build_offline_payload(
    lesson: Lesson, max_step_count: int = MAX_OFFLINE_STEP_COUNT, max_bytes: int = MAX_OFFLINE_BYTES
) -> Payload:
    """Embed the first steps of `lesson`, then their optional resources, until the JSON has about `max_bytes`."""
    page: Payload = {"frames": {}, "resources": {}}
    byte_count = 0
    for step_number in range(1, min(lesson.step_count, max_step_count) + 1):
        byte_count += len(json.dumps(_add_frame(page, lesson, step_number)))
        if byte_count > max_bytes:
            break
    for key in (key for frame in page["frames"].values() for key in frame.get("optionalKeys", ())):
        if byte_count > max_bytes:
            break
        byte_count += len(json.dumps(_add_resources(page, lesson, [key])))
    step_count = len(page["frames"])
    if step_count < lesson.step_count:
        note = f"This file holds the first {step_count:,} of the {lesson.step_count:,} steps."
        last_frame = page["frames"][str(step_count)]
        page["frames"][str(step_count)] = last_frame | {"notes": [note, *last_frame["notes"]]}
    return page | {
        "lessonKey": "offline",
        "stepNumber": 1,
        "stepCount": step_count,
        "totalStepCount": lesson.step_count,
        "height": "calc(100vh - 2rem)",
        "settings": {},
    }


def _add_frame(page: Payload, lesson: Lesson, step_number: int) -> list[Payload]:
    """Return the frame and the resources that were added."""
    frame = page["frames"][str(step_number)] = lesson.build_frame(step_number)
    return [frame, *_add_resources(page, lesson, frame["resourceKeys"])]


def _add_resources(page: Payload, lesson: Lesson, keys: Iterable[str]) -> list[Payload]:
    added = {key: lesson.build_resource(key) for key in keys if key not in page["resources"]}
    page["resources"] |= added
    return list(added.values())
