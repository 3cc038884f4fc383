"""The operations of a LangGraph store as memory steps, and their results back again."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from opentelemetry import context

from playhead import _scope, _wire
from playhead._problems import never_raises, report_fault
from playhead._step_recording import StepRecording
from playhead._typed import Unrestorable

# Set while an operation is under way, since a store's methods call one another.
is_within: ContextVar[bool] = ContextVar("playhead-langgraph-store", default=False)


def is_write(operation: object) -> bool:
    return type(operation).__name__ == "PutOp"


@contextlib.contextmanager
def recording(operations: list[object]) -> Iterator[tuple[list[StepRecording], list[object]]]:
    """Gives the steps, and a list for the block to put the results in."""
    results: list[object] = []
    steps, token, raised = _started(operations), is_within.set(True), None
    try:
        yield steps, results
    except BaseException as error:
        raised = error
        raise
    finally:
        is_within.reset(token)
        for at, step in enumerate(steps):
            if at < len(results):
                _set_result(step, operations[at], results[at])
            step.finish(raised)
        del raised


def _started(operations: list[object]) -> list[StepRecording]:
    """None outside any step or conversation, as when a store is filled at start-up: each would be a conversation."""
    outer = context.get_current()
    if not any(key in outer for key in (_scope.GRAPH, _scope.STEP, _scope.IDENTITY)):
        return []
    try:
        steps = [_step_for(operation) for operation in operations]
    except Exception as error:
        report_fault("read an operation of a LangGraph store", error)
        return []
    for step in steps:
        step.start(outer)
    return steps


@never_raises
def _set_result(step: StepRecording, operation: object, result: object) -> None:
    step.set_output(output_of(operation, result))


def _step_for(operation: Any) -> StepRecording:
    name, kind, given = _described(operation)
    step = StepRecording(f"store.{name}", kind)
    step.set_input(given)
    return step


def _described(operation: Any) -> tuple[str, str, dict[str, object]]:
    match type(operation).__name__:
        case "PutOp" if operation.value is None:
            return "delete", "memory.delete", {"key": operation.key, "namespace": operation.namespace}
        case "PutOp":
            given = {"key": operation.key, "content": operation.value, "namespace": operation.namespace}
            return "put", "memory.write", given
        case "GetOp":
            return "get", "memory.read", {"query": operation.key, "namespace": operation.namespace}
        case "SearchOp":
            asked = _wire.given(query=operation.query, filters=operation.filter, namespace=operation.namespace_prefix)
            return "search", "memory.read", asked | {"limit": operation.limit, "offset": operation.offset}
    return "list_namespaces", "memory.read", _wire.given(**operation._asdict())


def output_of(operation: object, result: Any) -> object:
    if is_write(operation):
        return None
    if type(operation).__name__ == "ListNamespacesOp":
        return {"namespaces": result, "results": []}
    items = result if isinstance(result, list) else [] if result is None else [result]
    return {"results": [item.dict() for item in items]}


def result_of(operation: Any, output: Any) -> object:
    """An edit may give just the list of results, and of each just its `value`."""
    from langgraph.store.base import Item, SearchItem

    name = type(operation).__name__
    if is_write(operation):
        return None
    try:
        key = "namespaces" if name == "ListNamespacesOp" else "results"
        listed = output[key] if isinstance(output, dict) else list(output or ())
        if name == "ListNamespacesOp":
            return [tuple(namespace) for namespace in listed]
        now = datetime.now(UTC)
        usual = {"namespace": operation[0], "key": getattr(operation, "key", ""), "created_at": now, "updated_at": now}
        if name == "SearchOp":
            return [SearchItem(**usual | fields) for fields in listed]
        return Item(**usual | listed[0]) if listed else None
    except (KeyError, TypeError, ValueError):
        raise Unrestorable('A store gives {"results": [{"key": ..., "value": {...}}]}.') from None
