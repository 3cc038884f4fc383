from typing import Any, cast

from rest_framework.exceptions import Throttled
from rest_framework.throttling import SimpleRateThrottle


class _Throttle(SimpleRateThrottle):
    def __init__(self, name: str, rate: str) -> None:
        self.name, self.rate = name, rate
        super().__init__()

    def get_cache_key(self, request: Any, view: Any) -> str:
        return self.name


def limit_rate(name: str, rate: str, refusal: str) -> None:
    """Counted in the database, across processes, and so only for what is done seldom. A rate is like `10/min`."""
    if not (throttle := _Throttle(name, rate)).allow_request(cast(Any, None), cast(Any, None)):
        raise Throttled(throttle.wait(), refusal)
