"""What the hooks on the frameworks' tools and retrievers have in common."""

import functools
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, ParamSpec

from playhead import _active
from playhead._hooks.patching import is_on
from playhead._problems import report_fault
from playhead._step_recording import StepRecording

if TYPE_CHECKING:
    from playhead._rerun.holding import Rebuild

P = ParamSpec("P")


def reads_call(what: str) -> Callable[[Callable[P, StepRecording]], Callable[P, StepRecording | None]]:
    """For a function that makes a step of a call's arguments. It then gives None for one that is not recorded."""

    def decorate(read: Callable[P, StepRecording]) -> Callable[P, StepRecording | None]:
        @functools.wraps(read)
        def guarded(*args: P.args, **kwargs: P.kwargs) -> StepRecording | None:
            if not is_on():
                return None
            try:
                return read(*args, **kwargs)
            except Exception as error:
                if _active.rerun:
                    raise  # rather than let the call go out unheld
                report_fault(f"read {what}", error)
                return None

        return guarded

    return decorate


async def awaited_as_step(
    recording: StepRecording,
    call: Callable[[], Awaitable[object]],
    set_result: Callable[[StepRecording, Any], None],
    get_rebuild: Callable[[StepRecording], "Rebuild"],
) -> object:
    """`get_rebuild` is called only in a rerun, so that what it imports stays out of every other process."""
    recording.enter()
    try:
        if rerun := _active.rerun:
            from playhead._rerun.holding import hold_async

            result = await hold_async(rerun, recording, call, get_rebuild(recording))
        else:
            result = await call()
    except BaseException as error:
        recording.exit(error)
        raise
    set_result(recording, result)
    recording.exit(None)
    return result
