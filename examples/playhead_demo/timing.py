"""The delays and bad luck of the services that the example only pretends to call."""

import random
import time
from collections.abc import Callable


class Timing:
    def __init__(self, *, sleep: Callable[[float], None] = time.sleep, speed: float = 1.0, seed: int = 0) -> None:
        self._sleep = sleep
        self._speed = speed
        self._random = random.Random(seed)

    def wait(self, typical_seconds: float) -> None:
        # Real latencies have a long tail.
        self._sleep(typical_seconds * self._random.lognormvariate(0, 0.3) / self._speed)

    def happens(self, probability: float) -> bool:
        return self._random.random() < probability
