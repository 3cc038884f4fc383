"""What a run has shown, and no more."""

from typing import NamedTuple

from playhead._render.labels import counted
from playhead_server.analysis.validators.evidence import INCONCLUSIVE, PASS

NOT_JUDGED = "Evidence only: no validator has judged this run."
_REFUSED = "Refused: this run does not show the agent running with nothing held."
_CHANGES = {
    "output": "when this result is replaced",
    "input": "when this call's input is changed",
    "both": "when this call's input and result are changed",
    "skip": "when this call is skipped",
}


class Conditions(NamedTuple):
    """Those under which a run had its result."""

    is_held: bool
    changes: int = 0
    sole_change: tuple[str, str] | None = None
    """Its sort, and its step's title."""
    has_live_calls: bool = False
    has_live_tools: bool = False
    revision: str | None = None
    is_dirty: bool | None = None


class Repeats(NamedTuple):
    passed: int
    total: int


def claim_of(outcome: str, conditions: Conditions, repeats: Repeats | None, *, source: str, is_refused: bool) -> str:
    if is_refused:
        return _REFUSED
    tally = [f"Passed {repeats.passed} of {counted(repeats.total, 'run')}."] if repeats else []
    if outcome == INCONCLUSIVE:
        return " ".join(["Inconclusive: this run shows nothing either way.", *tally])
    is_live = conditions.has_live_calls or not conditions.is_held
    return " ".join(
        [
            f"{'Passes' if outcome == PASS else 'Fails'} {_circumstances(conditions, outcome)}.",
            *(tally or ["One run, with live calls."] * is_live),
            *["A model was the judge, so this is probabilistic."] * (source == "judge"),
        ]
    )


def _circumstances(conditions: Conditions, outcome: str) -> str:
    if not conditions.is_held:
        place = f"revision {_short(conditions.revision)}" if conditions.revision else "an unknown revision"
        return f"with nothing held, at {place}" + " (uncommitted changes)" * bool(conditions.is_dirty)
    if conditions.changes > 1:
        return f"with {conditions.changes} changes together" + ": a combined effect" * (outcome == PASS)
    if conditions.sole_change:
        sort, title = conditions.sole_change
        return f"{_CHANGES[sort]}: {title}"
    if conditions.changes:
        return "with one change"
    return "with no edit" if conditions.has_live_tools else "with the recorded tool results"


def _short(revision: str) -> str:
    return revision[:7] if set(revision) <= set("0123456789abcdef") else revision
