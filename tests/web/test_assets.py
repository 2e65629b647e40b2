import pytest
from starlette.routing import compile_path

from explorer.web.assets import PLOTLY_ROUTE, Component, get_plotly_path, read_script, read_stylesheet


@pytest.mark.parametrize("component", Component)
def test_script_is_a_self_contained_module(component):
    lines = read_script(component).splitlines()
    assert any(line.startswith("export default ") for line in lines)
    assert not any(line.startswith("import ") for line in lines)


@pytest.mark.parametrize("base_path", ["", "/course/trees"])
def test_plotly_route_matches_chart_request_under_any_base_path(base_path):
    assert '"./assets/plotly.min.js"' in read_script(Component.CHART)
    assert compile_path(PLOTLY_ROUTE)[0].match(f"{base_path}/assets/plotly.min.js")
    assert b"plotly.js" in get_plotly_path().read_bytes()[:200]


def test_stylesheet_has_no_markup_for_the_html_sanitizer_to_reject():
    assert "<" not in read_stylesheet()
