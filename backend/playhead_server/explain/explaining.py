"""Compare a sample of a selection with a sample of the same operations outside it."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, zip_longest
from typing import Any

from django.db.models import F

from playhead_server.conversations.selection import event_conditions, selected_events
from playhead_server.explain.describing import Describer, operation_of
from playhead_server.explain.drawing import Drawn, Row, draw
from playhead_server.explain.factors import Factor, find_factors
from playhead_server.explain.samples import Sample, with_the_same_mix
from playhead_server.explain.scope import OUTCOMES, Scope, scope_of, what_is_amiss
from playhead_server.metrics.tally import Counts
from playhead_server.tenancy.models import Project

SAMPLE_SIZE = 240
# After the first round, reading stops once an explanation has taken this long.
USUAL_SECONDS = 0.7
_ROUND = 120
_MOST_ROUNDS = 10
_FEW = 10


def explain(project: Project, window: range, selection: Mapping[str, Any]) -> dict[str, Any]:
    deadline = time.monotonic() + USUAL_SECONDS
    scope = scope_of(project.id, window, selection)
    narrowed = None if selection.keys() & OUTCOMES else what_is_amiss(scope)
    if narrowed:
        selection = {**selection, **narrowed}
        scope = scope_of(project.id, window, selection)
    drawn, others = _both_sides(project, scope, selection)
    describer = Describer(project, selection)
    found, outside, looked_at = _read(describer, drawn.rows, others, deadline)
    selected, baseline = with_the_same_mix(found[:SAMPLE_SIZE], outside[:SAMPLE_SIZE])
    factors = find_factors(selected, baseline)
    is_filtered = bool(selection.get("attribute"))
    outage = describer.reader.outage.cause
    notes = (
        _narrowing_note(narrowed),
        None if factors else _why_nothing(drawn, found, selected),
        outage and f"Steps in cold storage were left out. {outage}",
    )
    return {
        "factors": [_shown(factor, len(selected), len(baseline)) for factor in factors],
        "selected": len(selected),
        "baseline": len(baseline),
        "selected_total": round(drawn.total * len(found) / max(looked_at, 1)) if is_filtered else drawn.total,
        "is_total_exact": drawn.is_exact and (not is_filtered or looked_at == drawn.total),
        "narrowed_to": narrowed,
        "note": " ".join(filter(None, notes)) or None,
    }


def _both_sides(project: Project, scope: Scope, selection: Mapping[str, Any]) -> tuple[Drawn, list[Row]]:
    outcome = event_conditions({name: selection[name] for name in OUTCOMES if name in selection})
    labels = {name: value for name, value in selection.items() if name not in (*OUTCOMES, "from", "to")}
    events = selected_events(project, labels).alias(counts=F("tallied").bitand(int(Counts.EVENT))).exclude(counts=0)
    matching, rest = scope.expected(selection)
    drawn = draw(events.filter(outcome), [scope.window], matching)
    if not drawn.rows:
        return drawn, []
    mix = Counter(map(operation_of, drawn.rows[:SAMPLE_SIZE]))
    quicker = draw(events.exclude(outcome), [scope.window], rest).rows if outcome else []
    around = draw(events, scope.sides, scope.around_total().events).rows
    # Half from the window itself, which tells a cause from whatever else was new at the time.
    return drawn, _in_proportion(_alternating(quicker, around), mix)


def _alternating(first: Sequence[Row], second: Sequence[Row]) -> list[Row]:
    return [row for row in chain.from_iterable(zip_longest(first, second)) if row]


def _in_proportion(rows: Iterable[Row], mix: Counter[tuple[str, str]]) -> list[Row]:
    """Ordered so that any first part of them has about that mix of operations."""
    seen: Counter[tuple[str, str]] = Counter()
    placed = []
    for row in rows:
        if (operation := operation_of(row)) in mix:
            seen[operation] += 1
            placed.append(((seen[operation] - 0.5) / mix[operation], row))
    return [row for _, row in sorted(placed, key=lambda pair: pair[0])]


def _read(
    describer: Describer, inside: Sequence[Row], outside: Sequence[Row], deadline: float
) -> tuple[list[Sample], list[Sample], int]:
    """Both samples, and how many rows the first came from."""
    selected: list[Sample] = []
    baseline: list[Sample] = []
    looked_at = 0
    for start in range(0, _ROUND * _MOST_ROUNDS, _ROUND):
        ours, theirs = (
            rows[start : start + _ROUND] if len(found) < SAMPLE_SIZE else []
            for rows, found in ((inside, selected), (outside, baseline))
        )
        describer.reader.read([row.trace_id for row in _alternating(ours, theirs)])
        selected += describer.samples(ours)
        baseline += describer.samples(theirs)
        looked_at += len(ours)
        if not (ours or theirs) or describer.reader.is_spent or time.monotonic() > deadline:
            break
    return selected, baseline, looked_at


def _shown(factor: Factor, selected: int, baseline: int) -> dict[str, Any]:
    return {
        "attribute": factor.key,
        "value": factor.value,
        "share_selected": factor.count_selected / selected,
        "share_baseline": factor.count_baseline / baseline,
        "count_selected": factor.count_selected,
        "count_baseline": factor.count_baseline,
        "filter": {factor.label: factor.value} if factor.label else {"attribute": [f"{factor.key}={factor.value}"]},
    }


def _narrowing_note(narrowed: Mapping[str, Any] | None) -> str | None:
    if narrowed is None:
        return None
    if "status" in narrowed:
        return f"{narrowed['name']} failed more than usual in this window, so this explains its failures."
    slow = f"its steps of {narrowed['min_duration_ms']:,.0f} ms or more"
    return f"{narrowed['name']} was slower than usual in this window, so this explains {slow}."


def _why_nothing(drawn: Drawn, found: Sequence[Sample], compared: Sequence[Sample]) -> str:
    if not drawn.rows:
        return "No step matches this selection."
    if not found:
        return "None of the sampled steps both matches and has a payload that can be read."
    if not compared:
        return "There are no steps of the same operation outside this selection to compare it with."
    if len({sample.turn for sample in compared}) < _FEW:
        return "Nothing stands out, but so few turns can show only a stark difference. Try a wider selection."
    return "Nothing stands out: no attribute's value is clearly more common in the selection than outside it."
