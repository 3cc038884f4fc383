"""The service, as one run sees it. Trouble of any kind stops the run: no call is decided without it."""

import time
from contextlib import suppress
from typing import Any, Protocol

import requests

from playhead._errors import AccessDenied, PlayheadError
from playhead._http.answers import explanation
from playhead._http.service import Service
from playhead._providers.values import Object
from playhead._replay.document import read_document
from playhead._replay.recording import Recording
from playhead._rerun.calls import Stop

# Long enough to ride out a dropped connection. The agent's call waits meanwhile.
_PATIENCE_SECONDS = 2.0
_ANSWER_SECONDS = 15.0
_RECENT_SECONDS = 0.05
_INDEXING_SECONDS = 30.0


class Host(Protocol):
    """Whatever holds a run's plan and takes its steps."""

    url: str

    def experiment(self) -> Object: ...
    def recording(self) -> Recording: ...
    def launch(self) -> Object: ...
    def check_in(self, *, unless_recent: bool = False) -> None: ...
    def open_pause(self, pause_id: str, pause: Object) -> None: ...
    def decision(self, pause_id: str) -> Object | None: ...
    def finish(self, status: str, outcome: Object) -> Object: ...
    def close(self) -> None: ...


class RunService:
    def __init__(self, url: str | None, launch_code: str) -> None:
        self._service = Service("the launch code", "a launch code", url, launch_code, _PATIENCE_SECONDS)
        self.url = self._service.url
        self._checked_in_at = 0.0

    def close(self) -> None:
        self._service.close()

    def experiment(self) -> Object:
        return self._json("GET", "experiment")

    def recording(self) -> Recording:
        return Recording(*read_document(self._request("GET", "recording").content))

    def launch(self) -> Object:
        launched = self._json("POST", "launch", may_repeat=False)
        self._service.close()
        self._service = Service(
            "the run", "a run token", self.url, launched["run_token"], _PATIENCE_SECONDS, timeout=_ANSWER_SECONDS
        )
        return launched

    def check_in(self, *, unless_recent: bool = False) -> None:
        if not (unless_recent and time.monotonic() - self._checked_in_at < _RECENT_SECONDS):
            self._while_running("POST", "check-in")
            self._checked_in_at = time.monotonic()

    def open_pause(self, pause_id: str, pause: Object) -> None:
        self._while_running("PUT", f"pauses/{pause_id}", pause)

    def decision(self, pause_id: str) -> Object | None:
        decision: Object | None = self._while_running("GET", f"pauses/{pause_id}").json()["decision"]
        return decision

    def finish(self, status: str, outcome: Object) -> Object:
        """Returns the experiment once its branch can be read."""
        experiment = self._json("POST", "finish", {"status": status, "outcome": outcome})
        deadline = time.monotonic() + _INDEXING_SECONDS
        with suppress(PlayheadError):
            while not experiment["is_indexed"] and time.monotonic() < deadline:
                time.sleep(0.1)
                experiment = self.experiment()
        return experiment

    def _while_running(self, method: str, route: str, body: object = None) -> requests.Response:
        try:
            return self._request(method, route, body)
        except (AccessDenied, _Over) as error:
            raise Stop("cancelled", str(error)) from None
        except PlayheadError as error:
            raise lost_connection(error) from None

    def _json(self, method: str, route: str, body: object = None, *, may_repeat: bool = True) -> dict[str, Any]:
        return self._service.object_in(self._request(method, route, body, may_repeat=may_repeat))

    def _request(self, method: str, route: str, body: object = None, *, may_repeat: bool = True) -> requests.Response:
        response = self._service.call(method, f"/run/{route}", body, may_repeat=may_repeat)
        if response.status_code in (400, 409, 410, 413, 422):
            raise _Over(explanation(response))
        if response.status_code >= 300 or response.headers.get("Content-Type", "").startswith("text/html"):
            raise self._service.unexpected(response)
        return response


class _Over(PlayheadError):
    """The service answered, and will not go on with the run."""


def lost_connection(error: PlayheadError) -> Stop:
    cause = str(error).removesuffix(" Try again later.")
    return Stop("lost_connection", f"The connection to the Playhead service was lost. {cause}")
