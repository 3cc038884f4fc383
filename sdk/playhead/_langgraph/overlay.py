"""Keep what a rerun writes to a store in its own process, where its live reads find it."""

import weakref
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from langgraph.store.base import GetOp, ListNamespacesOp, SearchOp
from langgraph.store.memory import InMemoryStore

from playhead._langgraph.memories import is_write, output_of, recording, result_of
from playhead._rerun.calls import Directive
from playhead._rerun.holding import compare, serve
from playhead._rerun.session import Session, off_the_loop
from playhead._step_recording import StepRecording

_Address = tuple[tuple[str, ...], str]
_of_sessions: "weakref.WeakKeyDictionary[Session, _Overlay]" = weakref.WeakKeyDictionary()


def hold_operation(session: Session, store: object, operation: Any, batch: Callable[..., Any]) -> object:
    overlay = _of_sessions.setdefault(session, _Overlay())
    with recording([operation]) as (steps, results):
        directive = overlay.decide(session, steps[0], operation) if steps else None
        if _needs_store(store, operation, directive):
            with session.live_effects.running():
                found = batch(store, [_harmless(operation)])[0]
        else:
            found = None
        results.append(overlay.answer(session, steps, store, operation, directive, found))
    return results[0]


async def hold_operation_async(session: Session, store: object, operation: Any, batch: Callable[..., Any]) -> object:
    overlay = _of_sessions.setdefault(session, _Overlay())
    with recording([operation]) as (steps, results):
        directive = await off_the_loop(overlay.decide, session, steps[0], operation) if steps else None
        if _needs_store(store, operation, directive):
            with session.live_effects.running():
                found = (await batch(store, [_harmless(operation)]))[0]
        else:
            found = None
        results.append(overlay.answer(session, steps, store, operation, directive, found))
    return results[0]


def _needs_store(store: object, operation: object, directive: Directive | None) -> bool:
    """There is no directive for what is not recorded. A store in memory may be filled then, as at start-up."""
    if is_write(operation):
        return directive is None and type(store) is InMemoryStore
    return directive is None or directive.runs or directive.tries > 0


class _Overlay:
    def __init__(self) -> None:
        self._store = InMemoryStore()
        self._written: set[_Address] = set()
        self._changed: set[_Address] = set()

    def decide(self, session: Session, step: StepRecording, operation: Any) -> Directive:
        call = session.call_of(step, step.input_key, step.attributes.get(step.input_key))
        if not is_write(operation):
            # The recording's answer to it would miss what this run has written otherwise.
            is_stale = any(_covers(operation, address) for address in tuple(self._changed))
            return session.decide(step, replace(call, input={"after_a_change": call.input}) if is_stale else call)
        directive = session.decide(step, replace(call, is_contained=True))
        if directive.provenance != "recorded":
            self._changed.add((operation.namespace, operation.key))
        if not (directive.is_skipped or directive.error):
            self._write(operation)
        return directive

    def answer(
        self,
        session: Session,
        steps: list[StepRecording],
        store: object,
        operation: Any,
        directive: Directive | None,
        found: object,
    ) -> object:
        if directive is None or directive.runs:
            if not is_write(operation):
                return self._laid_over(operation, found)
            if directive is None and type(store) is not InMemoryStore:
                self._write(operation)
            return None
        if directive.tries:
            compare(session, steps[0], directive, lambda: output_of(operation, found))
        return serve(session, steps[0], directive, lambda served: result_of(operation, served.value))

    def _write(self, operation: Any) -> None:
        self._store.batch([operation])
        self._written.add((operation.namespace, operation.key))

    def _laid_over(self, operation: Any, found: Any) -> object:
        """`found` is what the real store answered."""
        [own] = self._store.batch([operation])
        if isinstance(operation, GetOp):
            return own if (operation.namespace, operation.key) in self._written else found
        assert isinstance(own, list)
        if isinstance(operation, ListNamespacesOp):
            return sorted({*found, *own})[: operation.limit]
        return [*own, *(item for item in found if (item.namespace, item.key) not in self._written)][: operation.limit]


def _harmless(operation: Any) -> Any:
    """A read would prolong the life of what it finds."""
    return operation._replace(refresh_ttl=False) if isinstance(operation, (GetOp, SearchOp)) else operation


def _covers(operation: Any, address: _Address) -> bool:
    if isinstance(operation, GetOp):
        return (operation.namespace, operation.key) == address
    prefix = operation.namespace_prefix if isinstance(operation, SearchOp) else ()
    return address[0][: len(prefix)] == prefix
