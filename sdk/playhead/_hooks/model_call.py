"""One HTTP exchange with a model, recorded as one step. A client's retry is another exchange."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any

from opentelemetry import context
from opentelemetry.context import Context

from playhead import _active, _wire
from playhead._hooks.credentials import keys_in, without_keys
from playhead._problems import never_raises
from playhead._providers import Api, api_of, exchange_attributes
from playhead._step_recording import StepRecording


class ModelCall:
    def __init__(self, api: Api, request: Any, beside: "ModelCall | None" = None) -> None:
        """`beside` is a call that is being sent, whose sibling this one is."""
        self._outer: Context = beside._outer if beside else context.get_current()
        self.status = 0
        self.is_event_stream = False
        self.decode: Callable[[bytes], bytes] = bytes
        self.api = api
        self.request: bytes = request.content
        self._keys = keys_in(request.headers)
        self._body = bytearray()
        self._finished = False
        self.began = time.perf_counter()
        self.step = StepRecording("chat", "llm.call")
        self.step.attributes[_wire.PROVIDER] = "anthropic" if api == "messages" else "openai"
        self.step.attributes[_wire.SERVER_ADDRESS] = request.url.host
        retries = request.headers.get("x-stainless-retry-count", "")
        if retries.isdecimal() and int(retries):
            self.step.attributes[_wire.RESEND_COUNT] = int(retries)

    @classmethod
    def of(cls, request: Any) -> "ModelCall | None":
        """None for other traffic. The path is not enough: many services have a `/v1/messages`."""
        # Both clients send this header, also under frameworks that replace their user agent.
        is_known_client = "x-stainless-lang" in request.headers
        if request.method != "POST" or not (is_known_client or _active.rerun):
            return None
        api = api_of(request.url.path)
        if api is None or (api == "messages" and "anthropic-version" not in request.headers):
            return None
        if _active.rerun:
            # Whoever recorded it and whichever client sends it, it must not go live by accident.
            is_model_call = is_known_client or api != "responses" or b'"model"' in request.read()
            return cls(api, request) if is_model_call else None
        # The gateway records what is sent to it.
        return None if "x-playhead-key" in request.headers else cls(api, request)

    @contextlib.contextmanager
    def sending(self) -> Iterator[None]:
        """The step is current until the response begins, and stays open until `finish`."""
        token = context.attach(self.step.start(self._outer))
        try:
            yield
        except BaseException as error:
            self.finish(error)
            raise
        finally:
            context.detach(token)

    def add(self, chunk: bytes) -> None:
        # Past this size the step cannot be sent and is reported as lost. An endless stream must not fill memory.
        if self._finished or len(self._body) > _wire.MAX_REQUEST_BYTES:
            return
        if self.is_event_stream and not self._body:
            self.step.attributes[_wire.TIME_TO_FIRST_CHUNK] = time.perf_counter() - self.began
        self._body += chunk

    def finish(self, raised: BaseException | None) -> None:
        """Only the first call counts."""
        if self._finished:
            return
        self._finished = True
        self._describe_exchange()
        self._describe_failure(raised)
        self.step.finish(None)
        # The application may keep the response, and so this object, for long.
        self._body.clear()
        self.step.attributes = {}

    @never_raises
    def _describe_exchange(self) -> None:
        body = self.decode(bytes(self._body))
        if self.status >= 400:
            body = without_keys(body.decode(errors="replace"), self._keys).encode()
        if self.step.attributes[_wire.KIND] != "llm.call":
            return  # a rerun stopped before it was sent
        found = exchange_attributes(self.api, self.request, body, status=self.status, streamed=self.is_event_stream)
        self.step.attributes.update(found)
        if model := found.get(_wire.REQUEST_MODEL):
            self.step.rename(f"chat {model}")

    @never_raises
    def _describe_failure(self, raised: BaseException | None) -> None:
        recording = self.step
        if raised is not None and not isinstance(raised, GeneratorExit):
            recording.set_error(raised)
            recording.error = {name: without_keys(text, self._keys) for name, text in (recording.error or {}).items()}
        elif self.status >= 300:
            recording.set_failure(f"HTTP {self.status}")
        elif kind := recording.attributes.get(_wire.ERROR_TYPE):
            # A stream that began well reports its failure in an event.
            recording.set_failure(str(kind))
