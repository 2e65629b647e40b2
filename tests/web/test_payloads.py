import re

from explorer.web.assets import Component, read_script
from explorer.web.payloads import build_chart_payload


def test_chart_script_reads_every_payload_key():
    keys = build_chart_payload({}, file_name="", height="").keys()
    assert keys <= set(re.findall(r"\w+", read_script(Component.CHART)))
