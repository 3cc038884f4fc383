"""What a graph was invoked with, as far as it is needed to invoke it again."""

import re
from collections.abc import Mapping
from typing import Any

from playhead._langgraph.trees import OPAQUE, TYPE, VALUE, Encoder, Tree
from playhead._problems import never_raises
from playhead._recent import Recent

MAX_UPDATES = 100

# Applications hand their credentials to nodes this way.
_SECRET = re.compile(r"(keys?|token|auth|dsn)$|secret|passw|authoriz|credential|cookie|connection|headers", re.I)
_LANGGRAPHS_OWN = ("__", "checkpoint_", "thread_id")

# By thread: the checkpoint that they led to, and the updates. They wait here for the run that goes on from it.
_updates: Recent[str, tuple[str, list[Tree]]] = Recent(256)


@never_raises
def note_update(supersteps: Any, saved: Mapping[str, Any]) -> None:
    thread_id, checkpoint_id = (str(saved["configurable"][name]) for name in ("thread_id", "checkpoint_id"))
    updates = [[{"values": update[0], "as_node": update[1]} for update in superstep] for superstep in supersteps]
    _, earlier = _updates.get(thread_id) or ("", [])
    _updates.put(thread_id, (checkpoint_id, [*earlier, *Encoder().encode(updates)][-MAX_UPDATES:]))


def updates_before(loop: Any) -> list[Tree]:
    checkpoint_id, updates = _updates.pop(str(loop.config["configurable"].get("thread_id"))) or ("", [])
    return updates if checkpoint_id == loop.checkpoint["id"] else []


def options_of(encoder: Encoder, graph: Any, loop: Any, arguments: Mapping[str, object]) -> dict[str, Tree]:
    """Without what the graph is configured with by itself, which may have been changed on purpose since."""
    own = (graph.config or {}).get("configurable", {})
    given = {
        name: value
        for name, value in loop.config["configurable"].items()
        if not name.startswith(_LANGGRAPHS_OWN) and own.get(name, own) is not value
    }
    options = {
        "configurable": _without_secrets(encoder.encode(given)),
        "context": _without_secrets(encoder.encode(arguments.get("context"))),
        "recursion_limit": loop.config.get("recursion_limit"),
        "interrupt_before": encoder.encode(arguments.get("interrupt_before")),
        "interrupt_after": encoder.encode(arguments.get("interrupt_after")),
    }
    return {name: value for name, value in options.items() if value}


def _without_secrets(tree: Tree) -> Tree:
    """Clients and connections go too: they cannot be brought back, and may print their address with its password."""
    if isinstance(tree, list):
        return [_without_secrets(item) for item in tree]
    if not isinstance(tree, dict):
        return tree
    if tree.get(TYPE) == OPAQUE:
        return tree | {VALUE: None}
    left_out = {TYPE: OPAQUE, "$of": "secret", VALUE: None}
    return {
        key: left_out
        if isinstance(item, (str, list, dict)) and key[:1] != "$" and _SECRET.search(key)
        else _without_secrets(item)
        for key, item in tree.items()
    }
