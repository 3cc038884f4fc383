"""Markdown for a pull request: what matters first, and the steps folded away."""

from collections.abc import Callable, Iterable, Iterator

from playhead._render import labels
from playhead._render.escaping import code, fenced, html_code, prose, quoted
from playhead._render.outline import Entry, Fields, Outline
from playhead._render.parts import parts_text
from playhead._render.sections import Section, Sections

MAX_VALUE_LENGTH = 20_000


def render_markdown(outline: Outline, steps: Iterable[Fields]) -> Iterator[str]:
    """`steps` are those to show, with their payloads."""
    yield f"# {prose(labels.title(outline.head['conversation']))}\n"
    for block in _blocks(outline, steps):
        yield f"\n{block}\n"


def _blocks(outline: Outline, steps: Iterable[Fields]) -> Iterator[str]:
    totals = labels.totals(outline)
    yield "\n".join(f"| {' | '.join(row)} |" for row in (totals, ["---"] * len(totals), totals.values()))
    identities = labels.identities(outline).items()
    yield "\n".join(f"- {label}: {', '.join(map(code, values))}" for label, values in identities)
    scores = [labels.score(score) + _place(outline, score) for score in outline.head["scores"]]
    chapters = {
        "Findings": _bullets(labels.findings(outline)),
        "Gaps in the recording": _bullets(labels.gaps(outline)),
        "Chat": list(_chat(outline)),
        "Notes": list(_notes(outline)),
        "Scores": _bullets(scores),
    }
    for heading, blocks in chapters.items():
        if blocks:
            yield from (f"## {heading}", *blocks)
    yield "## Steps"
    sections, turn = Sections(), 0
    for step in steps:
        entry = outline.by_id[step["id"]]
        if entry.turn != turn:
            yield f"### Turn {(turn := entry.turn)}"
        yield from _step(outline, entry, sections.of(step))


def _bullets(lines: list[str]) -> list[str]:
    return ["\n".join(f"- {prose(line)}" for line in lines)] if lines else []


def _place(outline: Outline, item: Fields) -> str:
    return labels.places(outline.numbers_of([item.get("event_id")]))


def _chat(outline: Outline) -> Iterator[str]:
    for turn in outline.head["chat"]:
        for side, speaker in (("question", "End user"), ("answer", "Agent")):
            if said := turn.get(side):
                yield f"**{speaker}**{_place(outline, said)}"
                yield from _within_limit(parts_text(said["parts"]), quoted)
        if turn.get("failed"):
            yield "*This turn failed.*"


def _notes(outline: Outline) -> Iterator[str]:
    for note in outline.head["notes"]:
        author = f" by {code(note['author'])}" if note.get("author") else ""
        yield f"**Note**{author}{_place(outline, note)}"
        yield quoted(note["text"])


def _step(outline: Outline, entry: Entry, sections: list[Section]) -> Iterator[str]:
    facts = labels.step_facts(entry)
    if notes := outline.notes.get(entry.number):
        facts.append(labels.counted(len(notes), "note"))
    name = " ".join(map(html_code, labels.step_names(entry.event)))
    yield f"<details>\n<summary><b>{entry.number}</b> {name} · {' · '.join(facts)}</summary>"
    for label, text in sections or [Section("No payload", None)]:
        if text is None:
            yield f"*{label}.*"
        else:
            yield f"{prose(label[:1].upper() + label[1:])}:"
            yield from _within_limit(text, fenced)
    yield "</details>"


def _within_limit(text: str, show: Callable[[str], str]) -> Iterator[str]:
    yield show(text[:MAX_VALUE_LENGTH])
    if len(text) > MAX_VALUE_LENGTH:
        yield f"*{labels.counted(len(text) - MAX_VALUE_LENGTH, 'more character')} in the text and JSON exports.*"
