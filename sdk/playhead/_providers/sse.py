from collections.abc import Iterator

from playhead._providers.values import Object, parse_object


def read_events(stream: str) -> Iterator[Object]:
    """The JSON objects among server-sent events. `[DONE]`, comments and an event cut in half are passed over."""
    # Not splitlines(): JSON may hold U+2028 and its like unescaped.
    for block in stream.replace("\r\n", "\n").replace("\r", "\n").split("\n\n"):
        data = "\n".join(line.removeprefix("data:") for line in block.split("\n") if line.startswith("data:"))
        if (event := parse_object(data)) is not None:
            yield event
