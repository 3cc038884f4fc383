"""Turn recording on, and wait for what was recorded to arrive."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from opentelemetry.trace import TracerProvider

from playhead import _active, _wire
from playhead._http.addresses import base_url
from playhead._problems import logger, problems, report_fault
from playhead._values import to_text
from playhead._wire import DEFAULT_URL

if TYPE_CHECKING:
    from playhead._export.settings import Settings

_lock = threading.RLock()


class _Unusable(Exception):
    """The settings cannot work. The text says why, and quotes none of them."""


def configure(
    *,
    service_name: str | None = None,
    url: str | None = None,
    api_key: str | None = None,
    environment: str | None = None,
    release: str | None = None,
    mask: Callable[[str, str], str] | None = None,
    tracer_provider: TracerProvider | None = None,
    auto_record: bool = True,
    record_checkpoints: bool = True,
) -> None:
    """Start sending to Playhead. A later call replaces the settings; unusable ones are logged and change nothing.

    Args:
        service_name: Names the application. Defaults to OpenTelemetry's `service.name`.
        url: The service's address. Defaults to `PLAYHEAD_URL`, then to http://127.0.0.1:4318.
        api_key: A project's ingest key. Defaults to `PLAYHEAD_API_KEY`.
        environment: Such as "production".
        release: The application's version.
        mask: Called as `mask(path, text)` for each value about to be sent; returns the text to send.
        tracer_provider: The provider to join. Defaults to the global one, now or once it is set.
        auto_record: Whether to record calls made with `openai`, `anthropic`, MCP clients and agent frameworks.
        record_checkpoints: Whether the run of a LangGraph graph is recorded with its state after each superstep.
    """
    _active.was_asked_for = True
    try:
        if os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true":
            raise _Unusable("OTEL_SDK_DISABLED is set")
        if mask is not None and not callable(mask):
            raise _Unusable("mask must be a function of (path, text)")
        if session := _active.rerun:
            # Whatever the application says, a rerun holds its calls and sends its steps to the branch.
            url, api_key, auto_record = session.url, session.run_token, True
        endpoint = _endpoint(url or os.environ.get("PLAYHEAD_URL") or DEFAULT_URL)
        key = _checked_key(api_key or os.environ.get("PLAYHEAD_API_KEY", ""))
        named = {"service.name": service_name, "deployment.environment.name": environment, "service.version": release}
        resource = {name: to_text(value) for name, value in _wire.given(**named).items()}
        from playhead._export.settings import Destination, Settings

        _start(Settings(Destination(endpoint, key), resource, mask), tracer_provider, auto_record=auto_record)
        _active.record_checkpoints = record_checkpoints
    except Exception as error:
        cause = str(error) if isinstance(error, _Unusable) else f"setting up OpenTelemetry raised {error!r}"
        outcome = "keeps its earlier settings" if _active.recorder else "is not recording"
        logger.warning("Playhead %s: %s.", outcome, cause)


def force_flush(timeout: float = 10.0) -> bool:
    """Wait up to `timeout` seconds for the steps that have ended to be sent.

    Returns True if Playhead acknowledged them all and none was dropped since the previous call. After a
    time-out, sending goes on in the background.
    """
    if _active.recorder is None:
        problems.warn("Playhead has nothing to flush: playhead.configure() has not succeeded.")
        return False
    try:
        return _active.recorder.sender.flush(timeout)
    except Exception as error:
        report_fault("flush", error)
        return False


def send_to(url: str, api_key: str) -> None:
    """Record everything for a rerun. The application's labels and mask stay, if it has set them."""
    from playhead._export.settings import Destination, Settings

    destination, recorder = Destination(_endpoint(url), api_key), _active.recorder
    if recorder is None:
        _start(Settings(destination, {}, None), None, auto_record=True)
    else:
        _start(replace(recorder.sender.settings, destination=destination), recorder.provider, auto_record=True)


@contextmanager
def restored_afterwards() -> Iterator[None]:
    recorder, auto_record, was_asked_for = _active.recorder, _active.auto_record, _active.was_asked_for
    earlier = recorder and (recorder.sender.settings, recorder.provider)
    try:
        yield
    finally:
        with _lock:
            _active.was_asked_for, _active.auto_record = was_asked_for, auto_record
            if earlier:
                _start(*earlier, auto_record=auto_record)
            elif _active.recorder:
                _active.recorder.third_party.is_on = False
                _active.resting, _active.recorder = _active.recorder, None


def _start(settings: "Settings", provider: TracerProvider | None, *, auto_record: bool) -> None:
    # Imported here because the SDK and the exporter take several hundred milliseconds to load.
    from playhead import _hooks
    from playhead._export.recorder import Recorder

    with _lock:
        _active.recorder = _active.recorder or _active.resting or Recorder(settings)
        _active.recorder.configure(settings, provider)
        _active.auto_record = auto_record
        if auto_record:
            _hooks.install()


def _endpoint(url: object) -> str:
    if (address := base_url(str(url))) is None:
        raise _Unusable(f"url (or PLAYHEAD_URL) must look like {DEFAULT_URL}")
    return address + "/v1/traces"


def _checked_key(api_key: object) -> str:
    key = api_key.strip() if isinstance(api_key, str) else None
    if key == "":
        raise _Unusable("there is no ingest key. Set PLAYHEAD_API_KEY or pass api_key= to playhead.configure()")
    if key is None or not (key.isascii() and key.isprintable()):
        raise _Unusable("the ingest key must be one line of ASCII text")
    return key
