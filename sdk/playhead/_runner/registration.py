"""A runner, as the service knows it. All that the service ever sends it is a launch code."""

from contextlib import suppress
from dataclasses import asdict, dataclass

import requests

from playhead._client import Client
from playhead._errors import PlayheadError
from playhead._http.service import Service

# A connection that died unnoticed, as on a laptop that slept, must not keep the runner away for minutes.
_ANSWER_SECONDS = 10.0


@dataclass(frozen=True)
class Description:
    name: str
    target: str
    kind: str
    is_shared: bool
    allow_live: list[str]


class Registration:
    def __init__(self, client: Client, project: str | None, description: Description) -> None:
        self._client, self._description = client, description
        self._service = Service(
            "PLAYHEAD_API_TOKEN", "an API token", client._service.url, patience=0, timeout=_ANSWER_SECONDS
        )
        self.project = client._project(project)
        self._id = self._register()

    def poll(self, *, is_busy: bool) -> str | None:
        response = self._request("POST", f"runners/{self._id}/poll", {"is_busy": is_busy})
        if response.status_code == 404 and "problem+json" in response.headers.get("Content-Type", ""):
            # The service forgets a runner that has been silent, as on a laptop that slept.
            self._id = self._register()
            return None
        code = self._client._json(response, "the runner").get("launch_code")
        return code if isinstance(code, str) else None

    def leave(self) -> None:
        with suppress(PlayheadError):
            self._request("DELETE", f"runners/{self._id}")
        self._service.close()

    def _register(self) -> str:
        response = self._request("POST", f"projects/{self.project['id']}/runners", asdict(self._description))
        return str(self._client._json(response, "the runner")["id"])

    def _request(self, method: str, route: str, body: object = None) -> requests.Response:
        return self._service.call(method, f"/{route}", body, may_repeat=False)
