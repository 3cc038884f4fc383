"""Record the runs of LangGraph's graphs. Every way of running one goes through `stream` or `astream`."""

import weakref
from collections.abc import Mapping
from contextvars import ContextVar
from types import ModuleType
from typing import Any

from opentelemetry import context
from opentelemetry.context import Context
from opentelemetry.trace import Span

from playhead import _active, _scope
from playhead._generators import relay_items, relay_items_async
from playhead._hooks import langgraph_threads
from playhead._hooks.patching import Method, is_on, wrap
from playhead._langgraph.loops import LoopWatch
from playhead._langgraph.places import within
from playhead._langgraph.runs import GraphRun
from playhead._problems import never_raises

# The call whose loop has yet to begin.
_starting: ContextVar["_Call | None"] = ContextVar("playhead-langgraph-call", default=None)
_watched: weakref.WeakKeyDictionary[object, tuple[GraphRun, LoopWatch]] = weakref.WeakKeyDictionary()


def patch(module: ModuleType) -> None:
    wrap(module.Pregel, "stream", lambda stream: _record(stream, is_async=False))
    wrap(module.Pregel, "astream", lambda stream: _record(stream, is_async=True))
    langgraph_threads.patch(module)


def patch_loop(module: ModuleType) -> None:
    wrap(module.PregelLoop, "_first", _first)
    wrap(module.PregelLoop, "tick", _tick)
    wrap(module.PregelLoop, "accept_push", _accept_push)
    wrap(module.PregelLoop, "put_writes", _put_writes)
    wrap(module.PregelLoop, "_suppress_interrupt", _leave)


def patch_runner(module: ModuleType) -> None:
    wrap(module, "run_with_retry", _run_task)
    wrap(module, "arun_with_retry", _run_task_async)


class _Call:
    """One call of `stream`. As a context manager, it puts the run's own context in force for one resumption."""

    def __init__(self, graph: object, arguments: Mapping[str, object], *, is_async: bool) -> None:
        self._graph, self._arguments, self._is_async = graph, arguments, is_async
        self._context = context.get_current()
        self._spans: list[Span] = []
        self._run: GraphRun | None = None

    def start(self) -> None:
        self._context = Context({**context.get_current(), **self._context})
        self._outer_spans = _scope.started_spans.get()
        _scope.started_spans.set(self._spans)
        _starting.set(self)

    @never_raises
    def begin(self, loop: Any) -> None:
        """By now the callbacks have run, and an instrumentor has started its span."""
        self._stop_waiting()
        outer = context.get_current()
        run = outer.get(_scope.GRAPH)
        if not (loop.is_nested and isinstance(run, GraphRun)):
            run = self._run = GraphRun(self._graph, loop, self._arguments, is_async=self._is_async)
            context.attach(run.start(outer, _span_of_run(self._spans)))
        _watched[loop] = run, run.watch(self._graph, loop)

    def __enter__(self) -> None:
        self._token = context.attach(self._context)

    def __exit__(self, *exc_info: object) -> None:
        self._stop_waiting()
        self._context = context.get_current()
        context.detach(self._token)

    def add(self, item: object) -> None:
        """What is streamed is in the checkpoints and the steps."""

    @never_raises
    def finish(self, raised: BaseException | None) -> None:
        if self._run is not None:
            self._run.finish(raised)

    def _stop_waiting(self) -> None:
        if _starting.get() is self:
            _starting.set(None)
            _scope.started_spans.set(self._outer_spans)


def _span_of_run(spans: list[Span]) -> Span | None:
    """A checkpointer's queries have spans too, but those have ended."""
    return next((span for span in spans if span.is_recording()), None)


def _record(stream: Method, *, is_async: bool) -> Method:
    def recorded(graph: object, /, *args: object, **kwargs: object) -> object:
        chunks = stream(graph, *args, **kwargs)
        if not is_on():
            return chunks
        call = _Call(graph, kwargs, is_async=is_async)
        return relay_items_async(chunks, call) if is_async else relay_items(chunks, call)

    return recorded


def _first(first: Method) -> Method:
    def watched(loop: Any, /, *args: object, **kwargs: object) -> object:
        if _active.rerun is not None:
            # A cache of nodes would hand an edited result to the next real run.
            loop.cache = None
        if (call := _starting.get()) is not None:
            call.begin(loop)
        return first(loop, *args, **kwargs)

    return watched


def _tick(tick: Method) -> Method:
    def watched(loop: Any, /, *args: object, **kwargs: object) -> object:
        will_run = False
        try:
            will_run = tick(loop, *args, **kwargs)
        finally:
            _read_checkpoint(loop, will_run)
        return will_run

    return watched


def _run_task(run: Method) -> Method:
    def placed(task: object, /, *args: object, **kwargs: object) -> object:
        with within(task):
            return run(task, *args, **kwargs)

    return placed


def _run_task_async(run: Method) -> Method:
    async def placed(task: object, /, *args: object, **kwargs: object) -> object:
        with within(task):
            return await run(task, *args, **kwargs)

    return placed


def _accept_push(accept: Method) -> Method:
    def watched(loop: Any, task: object, /, *args: object, **kwargs: object) -> object:
        pushed = accept(loop, task, *args, **kwargs)
        if pushed is not None and loop in _watched:
            _watched[loop][1].note_call(loop, task, pushed)
        return pushed

    return watched


def _put_writes(put_writes: Method) -> Method:
    def watched(loop: Any, task_id: str, writes: Any, /, *args: object, **kwargs: object) -> object:
        result = put_writes(loop, task_id, writes, *args, **kwargs)
        _read_writes(loop, task_id, writes)
        return result

    return watched


def _leave(leave: Method) -> Method:
    def watched(loop: Any, /, *args: object, **kwargs: object) -> object:
        _read_last_checkpoint(loop)
        return leave(loop, *args, **kwargs)

    return watched


@never_raises
def _read_checkpoint(loop: Any, will_run: bool) -> None:
    if loop in _watched:
        run, watch = _watched[loop]
        run.reach(watch, loop, will_run=will_run)


@never_raises
def _read_writes(loop: Any, task_id: str, writes: Any) -> None:
    if loop in _watched:
        _watched[loop][1].note_writes(loop, task_id, writes)


@never_raises
def _read_last_checkpoint(loop: Any) -> None:
    if (watched := _watched.pop(loop, None)) is not None:
        run, watch = watched
        run.leave(watch, loop)
