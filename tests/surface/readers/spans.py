"""What an installed SDK writes into spans. A newer service must go on reading it, and a newer SDK its recordings."""

import typing

from playhead import _wire


def facts():
    for value in vars(_wire).values():
        if isinstance(value, str) and value.startswith("playhead.") and value != _wire.__name__:
            yield f"attribute {value}"
    yield from (f"kind {kind}" for kind in typing.get_args(_wire.Kind))
    yield from (f"provenance {provenance}" for provenance in typing.get_args(_wire.Provenance))
    yield f"scope {_wire.SCOPE_NAME}, version {_wire.SCOPE_VERSION}"
