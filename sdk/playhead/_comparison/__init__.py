"""Two conversations, step against step. Pure, so that the service and the SDK give the same answer."""

from playhead._comparison.comparing import compare
from playhead._comparison.result import Comparison, Measure, Pair, StepRef

__all__ = ["Comparison", "Measure", "Pair", "StepRef", "compare"]
