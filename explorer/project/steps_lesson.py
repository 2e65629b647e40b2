"""The Steps lesson of an analysis, with its frames and resources in the cache that all sessions share."""

from functools import partial
from typing import override

from explorer.explanation.timeline import StepGranularity
from explorer.project import queries
from explorer.project.analysis import Analysis
from explorer.project.cache import RESULT_CACHE
from explorer.web.payloads import Payload
from explorer.web.steps.lesson import SplitLesson


class SharedSplitLesson(SplitLesson):
    """A class that steps through one sample builds each frame once. `final_buttons` are offered at the last step."""

    def __init__(self, analysis: Analysis, granularity: StepGranularity | None, final_buttons: list[Payload]) -> None:
        is_optimal_search = bool(analysis.optimal_search)
        get_search = partial(queries.get_node_search, analysis)
        super().__init__(analysis.tree, granularity, get_search=get_search, is_optimal_search=is_optimal_search)
        self._cache_key = (SharedSplitLesson, analysis.tree, self.timeline.granularity, is_optimal_search)
        self._final_buttons = final_buttons

    @override
    def build_frame(self, step_number: int) -> Payload:
        frame = RESULT_CACHE.get_or_compute((*self._cache_key, step_number), partial(super().build_frame, step_number))
        return frame | {"buttons": self._final_buttons} if step_number == self.step_count else frame

    @override
    def build_resource(self, key: str) -> Payload:
        return RESULT_CACHE.get_or_compute((*self._cache_key, key), partial(super().build_resource, key))
