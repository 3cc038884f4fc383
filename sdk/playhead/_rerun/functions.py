"""Hold a traced function, whose result may be a value, a coroutine or a generator."""

import json
from collections.abc import AsyncIterator, Callable, Iterator
from itertools import chain, repeat
from typing import Any

from playhead import _wire
from playhead._rerun.calls import Directive
from playhead._rerun.holding import as_it_was, await_cancellation, compare, compare_async, decide, serve
from playhead._rerun.session import Session, off_the_loop
from playhead._step_recording import StepRecording
from playhead._typed import restore


def hold_call(session: Session, step: StepRecording, run: Callable[[], object]) -> object:
    """For a plain function. Only the recording can tell whether it would have returned work still to be done."""
    if (directive := decide(session, step)) is None or directive.runs:
        with session.live_effects.running():
            return run()
    if directive.tries and _wire.RETURNS not in directive.attributes:
        compare(session, step, directive, run)
    match directive.attributes.get(_wire.RETURNS):
        case "coroutine":
            return _later(session, step, directive, run)
        case "generator":
            return _items(session, step, directive)
        case "async_generator":
            return _items_async(session, step, directive)
    return serve(session, step, directive, as_it_was)


def hold_generator(session: Session, step: StepRecording, generator: Any) -> Iterator[object]:
    if (directive := decide(session, step)) is None or directive.runs:
        return (yield from generator)  # type: ignore[no-any-return]
    yield from _items(session, step, directive)


async def hold_generator_async(session: Session, step: StepRecording, generator: Any) -> AsyncIterator[object]:
    directive = await off_the_loop(decide, session, step)
    items: Any = generator if directive is None or directive.runs else _items_async(session, step, directive)
    try:
        async for item in items:
            yield item
    finally:
        await items.aclose()


async def _later(session: Session, step: StepRecording, directive: Directive, run: Callable[[], Any]) -> object:
    if directive.tries:
        await compare_async(session, step, directive, run)
    await await_cancellation(session, step, directive)
    return serve(session, step, directive, as_it_was)


def _items(session: Session, step: StepRecording, directive: Directive) -> Iterator[object]:
    """What it yielded, and then what it raised."""
    error, directive.error = directive.error, None
    yield from serve(session, step, directive, _restored_items)  # type: ignore[misc]
    if error:
        directive.error = error
        serve(session, step, directive, as_it_was)


async def _items_async(session: Session, step: StepRecording, directive: Directive) -> AsyncIterator[object]:
    for item in _items(session, step, directive):
        yield item


def _restored_items(directive: Directive) -> list[object]:
    items = directive.value if isinstance(directive.value, list) else [directive.value]
    runs = json.loads(directive.attributes.get(_wire.ITEM_SHAPES, "[]"))
    # An edit may have more items than were recorded.
    shapes = chain(*(repeat(shape, count) for count, shape in runs), repeat(runs[-1][1] if runs else None))
    is_edited = directive.provenance == "edited"
    return [restore(item, shape, is_edited=is_edited) for item, shape in zip(items, shapes, strict=False)]
