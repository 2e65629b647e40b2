import gzip
import urllib.request

from explorer.web.assets import compress_plotly_script, get_plotly_path
from tests.support.server import serve


def test_plotly_bundle_is_precompressed_only_for_clients_that_accept_gzip():
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with serve() as (url, _):
        plain, compressed = (
            opener.open(urllib.request.Request(f"{url}/assets/plotly.min.js", headers={"Accept-Encoding": name})).read()
            for name in ("identity", "gzip")
        )
    assert plain == gzip.decompress(compressed) == get_plotly_path().read_bytes()
    assert compressed == compress_plotly_script()
