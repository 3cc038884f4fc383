"""Pure: what was shown by one run, and by several."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from playhead._exit_status import ExitStatus
from playhead._providers.values import Object
from playhead._rerun.run import Result

_SOURCES = {"predicate": "a predicate", "command": "a command", "person": "a person", "judge": "a model as judge"}


@dataclass(frozen=True)
class Verdict:
    run: Result
    outcome: str | None = None
    """None for a run that is only evidence."""
    reason: str = ""
    source: str | None = None
    is_refused: bool = False
    claim: str | None = None
    proof_id: str | None = None

    @property
    def has_passed(self) -> bool:
        return self.outcome == "pass"

    @property
    def was_cut_short(self) -> bool:
        return self.run.is_interrupted or self.run.status == "cancelled"

    def as_text(self) -> str:
        word = "Refused" if self.is_refused else (self.outcome or "not judged").capitalize()
        source = f" (by {_SOURCES[self.source]})" if self.source in _SOURCES else ""
        return f"{word}{source}: {self.reason}"

    def as_fields(self) -> dict[str, Any]:
        named = ("outcome", "source", "reason", "is_refused", "claim")
        return {name: getattr(self, name) for name in named} | {
            "is_probabilistic": self.source == "judge",
            "proof": self.proof_id,
        }


def verdict_of(run: Result, shown: Object, why_not_judged: str) -> Verdict:
    """`shown` is the run as the API shows it."""
    result = shown["result"] or {"outcome": None, "reason": why_not_judged, "source": None, "is_refused": False}
    named = {name: result[name] for name in ("outcome", "reason", "source", "is_refused")}
    return Verdict(run, **named, claim=shown["claim"], proof_id=shown["proof_id"])


def summary_of(verdicts: Sequence[Verdict]) -> str | None:
    """The service's claim about the last run counts the earlier ones too."""
    passed, claim = sum(verdict.has_passed for verdict in verdicts), verdicts[-1].claim
    return claim or (f"Passed {passed} of {len(verdicts)} runs." if len(verdicts) > 1 else None)


def exit_status_of(verdicts: Sequence[Verdict]) -> ExitStatus:
    if any(verdict.was_cut_short for verdict in verdicts):
        return ExitStatus.INTERRUPTED
    if any(verdict.outcome == "fail" for verdict in verdicts):
        return ExitStatus.FAILED
    if any(verdict.is_refused or verdict.run.problem for verdict in verdicts):
        return ExitStatus.STOPPED
    return ExitStatus.OK if all(verdict.has_passed for verdict in verdicts) else ExitStatus.UNDECIDED
