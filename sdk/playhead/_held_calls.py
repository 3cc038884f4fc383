"""A call within a `with` block that a rerun can stand in for: the work behind `Step.hold`."""

import inspect
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar, cast

from playhead import _active, _wire
from playhead._arguments import ArgumentNamer
from playhead._problems import never_raises
from playhead._step_recording import StepRecording
from playhead._values import to_json

if TYPE_CHECKING:
    from playhead._step import Step

T = TypeVar("T")
Show = Callable[[object], None]


def held_call(
    step: StepRecording, function: Callable[..., T], args: tuple[object, ...], kwargs: dict[str, object], show: Show
) -> T:
    """`show` makes the result the step's output, which the block may then replace."""
    step.attributes[_wire.BLOCK] = "held"
    if step.input_key not in step.attributes:
        step.set_input(ArgumentNamer(function)(args, kwargs))

    call = _HeldCall(step, lambda: function(*args, **kwargs), show)
    return cast(T, call.make_async() if inspect.iscoroutinefunction(function) else call.make())


def in_a_step_of_its_own(
    step: "Step", function: Callable[..., T], args: tuple[object, ...], kwargs: dict[str, object]
) -> T:
    """A step holds one call, and only while it is open."""

    async def awaited() -> object:
        async with step:
            return await cast(Awaitable[object], step.hold(function, *args, **kwargs))

    if inspect.iscoroutinefunction(function):
        return cast(T, awaited())
    with step:
        return step.hold(function, *args, **kwargs)


class _HeldCall:
    def __init__(self, step: StepRecording, run: Callable[[], Any], show: Show) -> None:
        self._step, self._run, self._show = step, run, show
        self._began = time.time()

    def make(self) -> object:
        with self._ending():
            if session := _active.rerun:
                from playhead._rerun.functions import hold_call

                result = hold_call(session, self._step, self._run)
            else:
                result = self._run()
        if inspect.isawaitable(result):
            self._step.attributes[_wire.RETURNS] = "coroutine"
            return self._awaited(result)
        self._keep(result)
        return result

    async def make_async(self) -> object:
        if (session := _active.rerun) is None:
            return await self._awaited(self._run())
        from playhead._rerun.holding import hold_async

        return await self._awaited(hold_async(session, self._step, self._run))

    async def _awaited(self, work: Awaitable[object]) -> object:
        with self._ending():
            result = await work
        self._keep(result)
        return result

    @contextmanager
    def _ending(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._step.set_raised(error)
            raise
        finally:
            # The block's other calls are made in a rerun too. Those of the held function are not.
            self._step.attributes[_wire.HELD_DURING] = to_json([self._began, time.time()])

    @never_raises
    def _keep(self, result: object) -> None:
        self._step.attributes[_wire.HELD] = to_json(result)
        self._step.set_shape(result)
        self._show(result)
