"""Record a generator as one step, from its first item to its end, with the items as its output."""

import functools
import inspect
import itertools
import sys
import types
import weakref
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from typing import Any, Protocol

from opentelemetry import context
from opentelemetry.context import Context

from playhead import _active, _wire
from playhead._problems import never_raises
from playhead._step_recording import StepRecording
from playhead._typed import shape_of
from playhead._values import to_json

Prepare = Callable[[tuple[object, ...], dict[str, object]], StepRecording]


class TracedGeneratorFunction:
    """Stands in for a generator function, sync or async, and passes for one in `inspect`.

    A real generator function runs nothing when it is called. It would miss the arguments as they were then,
    and the conversation, which a streamed response has usually left by the time it is read.
    """

    def __init__(self, function: Callable[..., Any], prepare: Prepare) -> None:
        functools.update_wrapper(self, function)
        self._function = function
        self._prepare = prepare
        self._relay = relay_items_async if inspect.isasyncgenfunction(function) else relay_items
        self.__name__ = getattr(function, "__name__", "generator")
        for name in ("__code__", "__defaults__", "__kwdefaults__"):
            setattr(self, name, getattr(function, name, getattr(self._relay, name)))

    def __call__(self, /, *args: object, **kwargs: object) -> object:
        recording = self._prepare(args, kwargs)
        generator = self._function(*args, **kwargs)
        if not recording.wanted:
            return generator
        if recording.is_held and (session := _active.rerun):
            from playhead._rerun.functions import hold_generator, hold_generator_async

            hold = hold_generator if self._relay is relay_items else hold_generator_async
            generator = hold(session, recording, generator)
        return self._relay(generator, _Stream(recording))

    def __get__(self, instance: object, owner: type | None = None) -> object:
        return self if instance is None else types.MethodType(self, instance)

    def __reduce__(self) -> str:
        """Pickle by name, as functions do."""
        return self._function.__qualname__


def finish_when_read(generator: Any, recording: StepRecording, inner: Context) -> object:
    """For a plain function that returned a generator: its step, already started, lasts until that ends."""
    stream = _Stream(recording, inner)
    relay: object = (
        relay_items_async(generator, stream) if inspect.isasyncgen(generator) else relay_items(generator, stream)
    )
    # One that is never read runs no code of its own when it is dropped.
    weakref.finalize(relay, stream.finish_unread)
    return relay


class Watcher(Protocol):
    """Follows a generator that is relayed. It is entered around each resumption."""

    def start(self) -> None: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *exc_info: object) -> None: ...
    def add(self, item: object) -> None: ...
    def finish(self, raised: BaseException | None) -> None: ...


class _Stream:
    """A generator's step. As a context manager, it puts the generator's own context in force for one resumption."""

    def __init__(self, recording: StepRecording, started_in: Context | None = None) -> None:
        self._recording = recording
        self._context = context.get_current() if started_in is None else started_in
        self._awaits_reader = started_in is not None
        self._items: list[str] = []
        self._shapes: list[str | None] = []
        self._length = 0

    def finish_unread(self) -> None:
        if self._awaits_reader:
            self.finish(None)

    def start(self) -> None:
        if self._awaits_reader:
            self._awaits_reader = False
            return
        # Where it was called decides. Where it is read supplies a conversation or parent that was missing there.
        self._context = self._recording.start(Context({**context.get_current(), **self._context}))

    def __enter__(self) -> None:
        self._token = context.attach(self._context)

    def __exit__(self, *exc_info: object) -> None:
        self._context = context.get_current()
        context.detach(self._token)

    @never_raises
    def add(self, item: object) -> None:
        # Past this size the step cannot be sent and is reported as lost. An endless stream must not fill memory.
        if self._length <= _wire.MAX_REQUEST_BYTES:
            self._items.append(to_json(item))
            self._length += len(self._items[-1]) + 1
            if self._recording.is_held:
                self._shapes.append(shape_of(item))

    def finish(self, raised: BaseException | None) -> None:
        self._recording.set_output_json(f"[{','.join(self._items)}]")
        if any(self._shapes):
            runs = [[len(list(alike)), shape] for shape, alike in itertools.groupby(self._shapes)]
            self._recording.attributes[_wire.ITEM_SHAPES] = to_json(runs)
        self._recording.finish(raised)


def relay_items(generator: Generator[object, Any, object], stream: Watcher) -> Generator[object, object, object]:
    stream.start()
    resume: Callable[[Any], object] = generator.send
    message: object = None
    while True:
        try:
            with stream:
                item = resume(message)
        except StopIteration as stop:
            stream.finish(None)
            return stop.value
        except BaseException as error:
            stream.finish(error)
            raise
        finally:
            # A thrown exception would otherwise form a cycle with this frame.
            message = None
        stream.add(item)
        try:
            resume, message = generator.send, (yield item)
        except BaseException as error:
            # GeneratorExit too: the generator then cleans up within its own step.
            resume, message = generator.throw, error


async def relay_items_async(generator: AsyncGenerator[object, Any], stream: Watcher) -> AsyncGenerator[object, object]:
    stream.start()
    resumed = first_resumption(generator)
    while True:
        try:
            with stream:
                item = await resumed
        except StopAsyncIteration:
            stream.finish(None)
            return
        except BaseException as error:
            stream.finish(error)
            raise
        finally:
            del resumed
        stream.add(item)
        try:
            resumed = generator.asend((yield item))
        except BaseException as error:
            resumed = generator.athrow(error)


def first_resumption(generator: AsyncGenerator[object, Any]) -> Awaitable[object]:
    """Hide the generator from the event loop, which would close it at the same time as the relay does."""
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(firstiter=None, finalizer=lambda _: None)
    try:
        return generator.asend(None)
    finally:
        sys.set_asyncgen_hooks(*hooks)
