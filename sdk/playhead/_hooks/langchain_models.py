"""Make the span that a LangChain instrumentor opens for a model call current while the call is made.

Such a span starts in a callback and is never current. The provider's span and Playhead's step would land
elsewhere, often in another trace, and one call would count as several.
"""

import contextlib
import weakref
from collections.abc import AsyncIterator, Iterator
from contextvars import ContextVar
from types import ModuleType
from typing import Any

from opentelemetry import trace

from playhead import _scope
from playhead._generators import first_resumption
from playhead._hooks.patching import Method, wrap
from playhead._problems import never_raises

# By the callback manager of the run.
_spans: weakref.WeakKeyDictionary[object, trace.Span] = weakref.WeakKeyDictionary()
# Owns the scope of a call whose run has yet to start.
_waiting: ContextVar[object] = ContextVar("playhead-langchain-model", default=None)
_NO_CHUNK = object()


def patch(module: ModuleType) -> None:
    wrap(module.BaseChatModel, "_generate_with_cache", _generate)
    wrap(module.BaseChatModel, "_agenerate_with_cache", _generate_async)
    for name in ("stream", "_iter_v2_events"):
        wrap(module.BaseChatModel, name, _stream)
    for name in ("astream", "_aiter_v2_events"):
        wrap(module.BaseChatModel, name, _stream_async)


@never_raises
def runs_started(managers: list[object], spans: list[trace.Span]) -> None:
    _spans.update(zip(managers, spans, strict=False))
    if spans and (owner := _waiting.get()) is not None:
        # The model may call another one, whose run is not the one that is awaited.
        _waiting.set(None)
        _scope.enter(owner, trace.set_span_in_context(spans[0]))


@contextlib.contextmanager
def _inside_run(manager: object) -> Iterator[None]:
    """`stream` has no manager yet: it starts its run itself, within this block."""
    owner = object()
    if manager in _spans:
        _scope.enter(owner, trace.set_span_in_context(_spans[manager]))
    token = _waiting.set(owner if manager is None else None)
    try:
        yield
    finally:
        # The garbage collector closes an abandoned coroutine in another context.
        with contextlib.suppress(ValueError):
            _waiting.reset(token)
        _scope.leave(owner)


def _generate(generate: Method) -> Method:
    def placed(*args: object, **kwargs: object) -> object:
        with _inside_run(kwargs.get("run_manager")):
            return generate(*args, **kwargs)

    return placed


def _generate_async(generate: Method) -> Method:
    async def placed(*args: object, **kwargs: object) -> object:
        with _inside_run(kwargs.get("run_manager")):
            return await generate(*args, **kwargs)

    return placed


def _stream(stream: Method) -> Method:
    def placed(*args: object, **kwargs: object) -> Iterator[Any]:
        with contextlib.closing(stream(*args, **kwargs)) as chunks:
            # The request goes out before the first chunk. From then on, the context is the reader's.
            with _inside_run(kwargs.get("run_manager")):
                first = next(chunks, _NO_CHUNK)
            if first is not _NO_CHUNK:
                yield first
                yield from chunks

    return placed


def _stream_async(stream: Method) -> Method:
    async def placed(*args: object, **kwargs: object) -> AsyncIterator[Any]:
        async with contextlib.aclosing(stream(*args, **kwargs)) as chunks:
            with contextlib.suppress(StopAsyncIteration):
                with _inside_run(kwargs.get("run_manager")):
                    first = await first_resumption(chunks)
                yield first
                async for chunk in chunks:
                    yield chunk

    return placed
