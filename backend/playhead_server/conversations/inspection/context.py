"""One model call's prompt, by source, and against the call before it."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from playhead_server.analysis.changes import Marked, continues, mark_changes
from playhead_server.analysis.clues import Clue, Source, answer_clues, other_clues, report_clues, tool_clues
from playhead_server.analysis.pieces import Pieces, estimate_tokens, pieces_of
from playhead_server.analysis.sources import Section, sections_of
from playhead_server.conversations.inspection.replay import Replay
from playhead_server.conversations.timeline import Step
from playhead_server.dialects import details
from playhead_server.dialects.coerce import as_sent
from playhead_server.dialects.interpret import read_content, read_failure
from playhead_server.dialects.types import Kind

MOST_SOURCES = 2000
_CALLS_COMPARED = 6
_FETCHES = (Kind.QUERY_EXECUTE, Kind.MEMORY_READ, Kind.MEMORY_WRITE)


class _Request(NamedTuple):
    step: Step
    prompt: list[Pieces]
    tools: str


def context_of(replay: Replay, step: Step) -> dict[str, Any]:
    if step.event.kind != Kind.LLM_CALL:
        return _answer([], [], None, "")
    request, earlier = _request(replay, step), replay.before(step)
    previous = _previous_request(replay, request, earlier)
    clues = _clues(replay, step, earlier)
    sections, before = sections_of(request.prompt, clues), []
    if previous is not None and request.prompt[: len(previous.prompt)] == previous.prompt:
        before = [section for section in sections if section.message < len(previous.prompt)]
    elif previous is not None:
        known = {one.id for one in replay.before(previous.step)}
        before = sections_of(previous.prompt, [clue for clue in clues if clue.event_id in known])
    marked, removed = mark_changes(before, sections)
    return _answer(marked, removed if request.prompt else [], previous, request.tools)


def _request(replay: Replay, step: Step) -> _Request:
    view = replay.originals.view(step)
    content = replay.originals.content(view)
    tools = "\n".join(map(as_sent, details.tool_definitions(view, content)))
    return _Request(step, replay.prompt(content), tools)


def _previous_request(replay: Replay, request: _Request, earlier: Sequence[Step]) -> _Request | None:
    """The latest call that this one continues, among the same agent's first; else simply the latest."""
    calls = [one for one in reversed(earlier) if one.event.kind == Kind.LLM_CALL and one.event.has_content]
    lane = replay.lane(request.step)
    nearest = None
    for call in sorted(calls, key=lambda call: replay.lane(call) != lane)[:_CALLS_COMPARED]:
        candidate = _request(replay, call)
        if continues(request.prompt, candidate.prompt):
            return candidate
        nearest = nearest or candidate
    return nearest


def _clues(replay: Replay, step: Step, earlier: Sequence[Step]) -> list[Clue]:
    # What encloses the call has not returned yet.
    running = {one.id for one in replay.ancestors(step)}
    kinds = (Kind.LLM_CALL, Kind.TOOL_CALL, *_FETCHES)
    telling = (one for one in reversed(earlier) if one.event.kind in kinds or one.may_open_a_turn)
    clues: list[Clue] = []
    unfinished: list[Clue] = []
    opened = set()
    for source in reversed(list(islice(telling, MOST_SOURCES))):
        if source.may_open_a_turn and source.trace.id not in opened:
            # Only the outermost agent has the user's own words. An inner one is given what others made of them.
            said = [clue for clue in other_clues(source.id, source.event.kind, replay.content(source)) if clue.text]
            opened |= {source.trace.id} if said else set()
            clues += said
        if source.id not in running:
            # Clocks disagree, so what seems to have been still running is only put last in line.
            has_ended = source.event.start_ns + (source.event.duration_ns or 0) <= step.event.start_ns
            (clues if has_ended else unfinished).extend(_produced(replay, source))
    return unfinished + clues


def _produced(replay: Replay, step: Step) -> list[Clue]:
    if step.event.kind == Kind.LLM_CALL:
        return answer_clues(step.id, pieces_of(replay.originals.answer(step)))
    if step.may_open_a_turn:
        return report_clues(step.id, replay.content(step))
    view = replay.originals.view(step)
    if step.event.kind != Kind.TOOL_CALL:
        return other_clues(step.id, step.event.kind, read_content(view))
    failure = read_failure(view) if step.event.failed else None
    return tool_clues(step.id, read_content(view), details.tool_call_id(view), failure.message if failure else None)


def _answer(marked: list[Marked], removed: list[Section], previous: _Request | None, tools: str) -> dict[str, Any]:
    sections = [_shown(one.section) | {"change": one.change, "previous_text": one.previous_text} for one in marked]
    tokens = Counter({Source.SYSTEM: estimate_tokens(tools)})
    for section, *_ in marked:
        tokens[section.source] += estimate_tokens(section.text)
    tools_before = previous.tools if previous else ""
    change = "kept" if tools == tools_before else "changed" if tools_before else "added"
    definitions = {
        "text": tools,
        "tokens": estimate_tokens(tools),
        "change": change,
        "previous_text": tools_before if change == "changed" else None,
    }
    return {
        "sections": sections,
        "removed": [_shown(section) for section in removed],
        "previous_event_id": previous.step.id if previous else None,
        "shares": [
            {"source": source, "tokens": tokens[source], "share": tokens[source] / tokens.total()}
            for source in Source
            if tokens[source]
        ],
        "tool_definitions": definitions if tools or (marked and tools_before) else None,
    }


def _shown(section: Section) -> dict[str, Any]:
    return section._asdict() | {"tokens": estimate_tokens(section.text)}
