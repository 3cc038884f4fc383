"""The `playhead` command with a bug: a span called "poison" cannot be indexed."""

from playhead._cli import main
from playhead_server.dialects import facts

_read_facts = facts.read_facts


def read_facts(view, *arguments):
    if view.span.name == "poison":
        raise RuntimeError("planted")
    return _read_facts(view, *arguments)


if __name__ == "__main__":
    facts.read_facts = read_facts
    main()
