"""A client for Streamlit's WebSocket protocol. Unlike browsers, hundreds of these can share the server's machine."""

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

_RECEIVE_TIMEOUT_SECONDS = 300
_UPLOADER_LABEL = "Upload a table or a saved project"


class _Widget(NamedTuple):
    id: str
    fragment_id: str
    element: Any


class StreamlitClient:
    """Each action returns the seconds until the server finished the script run that it triggered."""

    def __init__(self, base_url: str, connection: ClientConnection) -> None:
        self._base_url = base_url
        self._connection = connection
        self._page_name = ""
        self._session_id = ""
        self._widgets_by_label: dict[str, _Widget] = {}
        self.last_response = b""

    def open_page(self, page_name: str) -> float:
        self._page_name = page_name
        return self._rerun_script()

    def select_option(self, label: str, option: str) -> float:
        widget = self._widgets_by_label[label]
        return self._rerun_script({"id": widget.id, "string_value": option}, fragment_id=widget.fragment_id)

    def get_payload(self, component_name: str) -> dict[str, Any]:
        return json.loads(self._widgets_by_label[component_name].element.json)

    def set_component_state(self, component_name: str, **state: Any) -> float:
        widget = self._widgets_by_label[component_name]
        return self._rerun_script({"id": widget.id, "json_value": json.dumps(state)}, fragment_id=widget.fragment_id)

    def upload_file(self, file_name: str, content: bytes) -> float:
        request = {"request_id": "1", "file_names": [file_name], "session_id": self._session_id}
        self._connection.send(BackMsg(file_urls_request=request).SerializeToString())
        (file_urls,) = self._receive_until("file_urls_response").file_urls_response.file_urls
        with requests.Session() as http_session:
            http_session.trust_env = False
            xsrf_token = http_session.get(f"{self._base_url}/_stcore/health").cookies["_streamlit_xsrf"]
            http_session.put(
                self._base_url + file_urls.upload_url,
                files={"file": (file_name, content)},
                headers={"X-Xsrftoken": xsrf_token},
            ).raise_for_status()
        file_info = {"name": file_name, "size": len(content), "file_id": file_urls.file_id, "file_urls": file_urls}
        uploader = self._widgets_by_label[_UPLOADER_LABEL]
        return self._rerun_script({"id": uploader.id, "file_uploader_state_value": {"uploaded_file_info": [file_info]}})

    def _rerun_script(self, *widget_states: dict[str, Any], fragment_id: str = "") -> float:
        state = {"page_name": self._page_name, "fragment_id": fragment_id, "widget_states": {"widgets": widget_states}}
        state["context_info"] = {"url": self._base_url}
        self.last_response = b""
        start_time = time.perf_counter()
        self._connection.send(BackMsg(rerun_script=state).SerializeToString())
        self._receive_until("script_finished")
        return time.perf_counter() - start_time

    def _receive_until(self, message_type: str) -> Any:
        while True:
            data = self._connection.recv(_RECEIVE_TIMEOUT_SECONDS, decode=False)
            self.last_response += data
            message = ForwardMsg.FromString(data)
            self._session_id = message.new_session.initialize.session_id or self._session_id
            element = message.delta.new_element
            if (element_type := element.WhichOneof("type")) in ("radio", "file_uploader", "bidi_component"):
                widget = getattr(element, element_type)
                label = widget.component_name if element_type == "bidi_component" else widget.label
                self._widgets_by_label[label] = _Widget(widget.id, message.delta.fragment_id, widget)
            if message.WhichOneof("type") == message_type:
                return message


@contextmanager
def connect_client(base_url: str) -> Iterator[StreamlitClient]:
    """Yield a client with a new session, on the default page."""
    websocket_url = base_url.replace("http", "ws") + "/_stcore/stream"
    with connect(websocket_url, max_size=None, proxy=None, compression=None, ping_interval=None) as connection:
        client = StreamlitClient(base_url, connection)
        client.open_page("")
        request_id = client.get_payload("session_token")["requestId"]
        client.set_component_state("session_token", response={"requestId": request_id, "secret": secrets.token_hex(32)})
        yield client
