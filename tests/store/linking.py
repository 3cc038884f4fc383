"""Record steps that bear on each other, and read their links."""

from tests.support.dialogue import event_id
from tests.support.spans import agent


def links(project, number, trace=1):
    [conversation] = project.conversations(trace_id=f"{trace:032x}")
    return project.get(f"/conversations/{conversation['id']}/events/{event_id(number, trace)}/links")


def visit(project, trace, user, step, *arguments):
    at = trace * 1000
    project.record(
        agent(1, f"talk-{trace}", user, trace=trace, at=at), step(2, *arguments, trace=trace, parent=1, at=at)
    )
