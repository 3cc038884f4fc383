"""Record the searches of LangChain's retrievers."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from types import ModuleType
from typing import Any

from opentelemetry import context, trace

from playhead import _active, _scope, _wire
from playhead._hooks.patching import Method, wrap
from playhead._hooks.tool_steps import reads_call
from playhead._problems import never_raises
from playhead._step_recording import StepRecording

# A step starts only after the search's callbacks, so that it can go inside the span that an instrumentor opens there.
_waiting: ContextVar[StepRecording | None] = ContextVar("playhead-langchain-retriever", default=None)
_NOT_OF_THE_SEARCH = ("input", "config", "run_id", "verbose")


def patch(module: ModuleType) -> None:
    wrap(module.BaseRetriever, "invoke", _record)
    wrap(module.BaseRetriever, "ainvoke", _record_async)


@never_raises
def run_started(manager: object, spans: list[trace.Span]) -> None:
    if (recording := _waiting.get()) is None:
        return
    _waiting.set(None)
    if recorder := _active.recorder:
        for span in spans:
            # It stays as the step's parent, but no longer as a retrieval.
            recorder.third_party.additions_to(span)[_wire.KIND] = "span"
    _scope.enter(recording, recording.start(trace.set_span_in_context(spans[0]) if spans else context.get_current()))


def _record(invoke: Method) -> Method:
    def recorded(retriever: object, /, *args: object, **kwargs: object) -> object:
        if (recording := _prepare(retriever, args, kwargs)) is None:
            return invoke(retriever, *args, **kwargs)
        with _running(recording):
            documents = invoke(_held(retriever, recording), *args, **kwargs)
            recording.set_returned(documents)
        return documents

    return recorded


def _record_async(invoke: Method) -> Method:
    async def recorded(retriever: object, /, *args: object, **kwargs: object) -> object:
        if (recording := _prepare(retriever, args, kwargs)) is None:
            return await invoke(retriever, *args, **kwargs)
        with _running(recording):
            documents = await invoke(_held(retriever, recording), *args, **kwargs)
            recording.set_returned(documents)
        return documents

    return recorded


@reads_call("a LangChain retrieval")
def _prepare(retriever: Any, args: tuple[object, ...], kwargs: dict[str, object]) -> StepRecording:
    given: dict[str, Any] = dict(zip(("input", "config"), args, strict=False)) | kwargs
    recording = StepRecording((given.get("config") or {}).get("run_name") or retriever.get_name(), "query.execute")
    filters = {name: value for name, value in kwargs.items() if name not in _NOT_OF_THE_SEARCH}
    recording.set_input(_wire.given(query=given.get("input"), filters=filters or None))
    return recording


def _held(retriever: object, recording: StepRecording) -> object:
    if _active.rerun is None:
        return retriever
    from playhead._rerun.langchain_retrievers import stand_in

    return stand_in(_active.rerun, retriever, recording)


@contextlib.contextmanager
def _running(recording: StepRecording) -> Iterator[None]:
    _waiting.set(recording)
    try:
        yield
    except BaseException as error:
        recording.exit(error)
        raise
    else:
        recording.exit(None)
    finally:
        _waiting.set(None)
