"""Estimate a call's cost from the price list that ships in genai-prices. Nothing is fetched."""

from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from playhead_server.dialects.types import Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo

NANO = 10**9
_PRICE_PERIOD_SECONDS = 1800  # prices change by date, and off-peak rates start on the half hour


class _Rate(NamedTuple):
    """Nanodollars a token. Past a tier's threshold of input tokens, its rate applies to the whole call."""

    base: float
    tiers: tuple[tuple[int, float], ...]

    def at(self, input_tokens: int) -> float:
        for start, rate in reversed(self.tiers):
            if input_tokens > start:
                return rate
        return self.base


class _Rates(NamedTuple):
    input: _Rate
    output: _Rate
    cached: _Rate
    cache_write: _Rate
    per_request: float


def price_nanodollars(model: str, provider: str | None, usage: Usage, at_ns: int) -> int | None:
    """None where the model is not on the list."""
    rates = _rates(model, provider, at_ns // NANO // _PRICE_PERIOD_SECONDS)
    if rates is None:
        return None
    cached, cache_write = usage.cached or 0, usage.cache_write or 0
    size = max(usage.input or 0, cached + cache_write)
    return round(
        (size - cached - cache_write) * rates.input.at(size)
        + cached * rates.cached.at(size)
        + cache_write * rates.cache_write.at(size)
        + (usage.output or 0) * rates.output.at(size)
        + rates.per_request
    )


# The library takes 150 µs to price a call, about as long as the rest of indexing it, so only its rates are used.
@lru_cache(maxsize=4096)
def _rates(model: str, provider: str | None, period: int) -> _Rates | None:
    from genai_prices.types import TieredPrices

    if (listed := _find_model(model, provider)) is None:
        return None
    prices = listed.get_prices(datetime.fromtimestamp(period * _PRICE_PERIOD_SECONDS, UTC))

    def rate(name: str, otherwise: _Rate) -> _Rate:
        per_million = getattr(prices, name)
        if isinstance(per_million, TieredPrices):
            tiers = tuple((tier.start, float(tier.price * 1000)) for tier in per_million.tiers)
            return _Rate(float(per_million.base * 1000), tiers)
        return otherwise if per_million is None else _Rate(float(per_million * 1000), ())

    free = _Rate(0, ())
    input_rate = rate("input_mtok", free)
    return _Rates(
        input=input_rate,
        output=rate("output_mtok", free),
        cached=rate("cache_read_mtok", input_rate),
        cache_write=rate("cache_write_mtok", input_rate),
        per_request=rate("requests_kcount", free).base * 1000,
    )


@lru_cache(maxsize=4096)
def _find_model(model: str, provider: str | None) -> "ModelInfo | None":
    # Imported late: loading the list takes a second.
    from genai_prices.data_snapshot import DataSnapshot, get_snapshot

    # A snapshot remembers every name that it is asked for, and names are the sender's to choose.
    prices = DataSnapshot(get_snapshot().providers, from_auto_update=False)
    prefix, _, bare = model.rpartition("/")
    # Routers write "openai/gpt-4o", and frameworks give their own name as the provider.
    for name, provider_id in dict.fromkeys([(model, provider), (bare, prefix or provider), (bare, None)]):
        try:
            return prices.find_provider_model(name, None, provider_id, None)[1]
        except LookupError:
            continue
    return None
