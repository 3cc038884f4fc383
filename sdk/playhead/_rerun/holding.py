"""What a hook calls in place of a function, while `_active.rerun` is set and once the function's step has started."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar, cast

from playhead import _wire
from playhead._providers.values import Object
from playhead._rerun.calls import Directive, Stop
from playhead._rerun.session import Session, off_the_loop
from playhead._step_recording import StepRecording
from playhead._typed import Unrestorable, restore, restore_error
from playhead._values import to_json

T = TypeVar("T")
Rebuild = Callable[[Directive], object]

_CANCEL_MARGIN_SECONDS = 5.0


def as_it_was(directive: Directive) -> object:
    """The directive's value, of the recorded type."""
    shape = directive.attributes.get(_wire.OUTPUT_SHAPE)
    return restore(directive.value, shape, is_edited=directive.provenance == "edited", recorded=directive.replaced)


def hold(session: Session, step: StepRecording, run: Callable[[], T], rebuild: Rebuild = as_it_was) -> T:
    """`rebuild` makes the function's result from a directive's value, or raises `Unrestorable`."""
    if (directive := decide(session, step)) is None or directive.runs:
        with session.live_effects.running():
            return run()
    if directive.tries:
        compare(session, step, directive, run)
    return cast(T, serve(session, step, directive, rebuild))


async def hold_async(
    session: Session, step: StepRecording, run: Callable[[], Awaitable[T]], rebuild: Rebuild = as_it_was
) -> T:
    if (directive := await off_the_loop(decide, session, step)) is None or directive.runs:
        with session.live_effects.running():
            return await run()
    if directive.tries:
        await compare_async(session, step, directive, run)
    await await_cancellation(session, step, directive)
    return cast(T, serve(session, step, directive, rebuild))


def decide(session: Session, step: StepRecording) -> Directive | None:
    """None for a second report of the call around it, which has been let through."""
    if step.is_second_report:
        return None
    if step.span is None:
        session.stop(Stop("fault", f"Playhead could not start the step of {step.name}, so it cannot hold it."))
    return session.decide(step, session.call_of(step, step.input_key, step.attributes.get(step.input_key)))


def serve(session: Session, step: StepRecording, directive: Directive, rebuild: Rebuild) -> object:
    try:
        if directive.error is None:
            return rebuild(directive)
        error = error_of(directive.error)
    except Unrestorable as reason:
        message = f"The {directive.provenance} result of {step.name} cannot be served. {reason}"
        session.stop(Stop("unrestorable", message, directive.source), step)
    raise error


def error_of(error: Object) -> BaseException:
    return restore_error(error["description"], error["type"], error["message"])


async def await_cancellation(session: Session, step: StepRecording, directive: Directive) -> None:
    """A call that the agent gave up on waits for that again: a time-out knows only the cancellation that it sent."""
    if directive.error and directive.error["type"].endswith("CancelledError"):
        await asyncio.sleep(2 * directive.error["seconds"] + _CANCEL_MARGIN_SECONDS)
        message = f"In the recording, the agent gave up on {step.name}. This time it went on waiting."
        session.stop(Stop("diverged", message, directive.source), step)


def compare(session: Session, step: StepRecording, directive: Directive, run: Callable[[], object]) -> None:
    with session.live_effects.running():
        try:
            result: Object = {"value": run()}
        except Exception as error:
            result = {"error": repr(error)}
    _report(session, step, directive, result)


async def compare_async(
    session: Session, step: StepRecording, directive: Directive, run: Callable[[], Awaitable[object]]
) -> None:
    with session.live_effects.running():
        try:
            result: Object = {"value": await run()}
        except Exception as error:
            result = {"error": repr(error)}
    _report(session, step, directive, result)


def _report(session: Session, step: StepRecording, directive: Directive, result: Object) -> None:
    if "value" in result:
        found = step.attributes[_wire.LIVE_OUTPUT] = to_json(result["value"])
        key = _wire.HELD if _wire.BLOCK in step.attributes else _wire.OUTPUT
        result = {"value": session.call_of(step, key, found).input}
    session.compare(directive, [result])
