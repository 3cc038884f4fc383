"""Follow what is read from and written to a graph's threads between its runs."""

from types import ModuleType
from typing import TYPE_CHECKING, Any

from playhead import _active
from playhead._hooks.patching import Method, is_on, wrap
from playhead._langgraph.invocations import note_update

if TYPE_CHECKING:
    from playhead._langgraph.threads import Threads
    from playhead._rerun.session import Session


def patch(module: ModuleType) -> None:
    wrap(module.Pregel, "_resolve_checkpointer", _resolve_checkpointer)
    wrap(module.Pregel, "bulk_update_state", _update)
    wrap(module.Pregel, "abulk_update_state", _update_async)


def _resolve_checkpointer(resolve: Method) -> Method:
    def resolved(graph: object, /, *args: object, **kwargs: object) -> object:
        if (session := _active.rerun) is not None:
            # A thread is about to be read, and its state may need the graph's classes.
            _threads_of(session).restorer.learn(graph)
        return resolve(graph, *args, **kwargs)

    return resolved


def _threads_of(session: "Session") -> "Threads":
    from playhead._langgraph.threads import threads_of

    return threads_of(session)


def _is_in_thread(config: Any, supersteps: Any) -> bool:
    """A rerun's thread begins with the first recorded state, which some updates may have led to."""
    session, thread_id = _active.rerun, str(config.get("configurable", {}).get("thread_id"))
    return session is not None and _threads_of(session).has_already(thread_id, len(supersteps))


def _update(update: Method) -> Method:
    def noted(graph: Any, config: Any, supersteps: Any) -> object:
        is_made = _is_in_thread(config, supersteps)
        saved = graph.get_state(config).config if is_made else update(graph, config, supersteps)
        if is_on():
            note_update(supersteps, saved)
        return saved

    return noted


def _update_async(update: Method) -> Method:
    async def noted(graph: Any, config: Any, supersteps: Any) -> object:
        is_made = _is_in_thread(config, supersteps)
        saved = graph.get_state(config).config if is_made else await update(graph, config, supersteps)
        if is_on():
            note_update(supersteps, saved)
        return saved

    return noted
