"""Plain rules that point at what often goes wrong. Each is shown a conversation's steps in replay order."""

from collections.abc import Iterable

from playhead_server.analysis.findings.base import Finding, Rule, Seen
from playhead_server.analysis.findings.chunks import ChunkUse
from playhead_server.analysis.findings.history import DroppedHistory
from playhead_server.analysis.findings.loops import Loops
from playhead_server.analysis.findings.outcomes import PassedOverErrors, TokenLimit


def find_all(steps: Iterable[Seen]) -> list[Finding]:
    """In the order of their first steps."""
    rules: list[Rule] = [Loops(), ChunkUse(), DroppedHistory(), TokenLimit(), PassedOverErrors()]
    positions: dict[str, int] = {}
    for step in steps:
        positions[step.id] = len(positions)
        for rule in rules:
            rule.see(step)
    found = [finding for rule in rules for finding in rule.findings()]
    return sorted(found, key=lambda finding: positions[finding.event_ids[0]])
