"""Each scenario is a conversation named after its function."""

import asyncio
import inspect
import json

import playhead

_seen = {}


def scenario(function, name=None):
    """Runs the function at once, and keeps its result or the type of its exception."""
    name = name or function.__name__
    with playhead.conversation(name):
        try:
            result = function()
            _seen[name] = asyncio.run(result) if inspect.iscoroutine(result) else result
        except Exception as error:
            _seen[name] = {"raised": type(error).__name__, "message": str(error)}


def report():
    assert playhead.force_flush(60)
    print(json.dumps(_seen))
