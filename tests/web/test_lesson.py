from explorer.web.lesson import MAX_PAGE_STEP_COUNT, build_offline_payload, build_page


class CountingLesson:
    step_count = 250_000

    def build_frame(self, step_number):
        return {"notes": [], "resourceKeys": [f"shared {step_number // 10}"], "optionalKeys": [f"extra {step_number}"]}

    def build_resource(self, key):
        return {"text": key.ljust(100)}


def test_page_is_capped_and_has_resources_of_its_frames():
    page = build_page(CountingLesson(), range(100, 250_001), ["extra 7"], timeout=60)
    assert list(page["frames"]) == [str(number) for number in range(100, 100 + MAX_PAGE_STEP_COUNT)]
    assert list(page["resources"]) == ["extra 7", "shared 10", "shared 11", "shared 12", "shared 13"]


def test_page_has_one_frame_after_timeout():
    assert list(build_page(CountingLesson(), [5, 4, 6], timeout=-1)["frames"]) == ["5"]


def test_offline_payload_reports_truncation_and_prefers_frames_to_optional_resources():
    payload = build_offline_payload(CountingLesson(), max_step_count=20, max_bytes=2_500)
    assert (payload["stepCount"], payload["totalStepCount"]) == (20, 250_000)
    assert payload["frames"]["20"]["notes"] == ["This file holds the first 20 of the 250,000 steps."]
    assert "extra 1" in payload["resources"]
    assert "extra 20" not in payload["resources"]
