"""Estimate a call's cost from the price list that ships in genai-prices. Nothing is fetched."""

import re
from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from playhead_server.dialects.types import Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo

NANO = 10**9
# A hosted model of the same name has a price that these do not charge.
_SELF_HOSTED = ("ollama", "vllm", "hosted_vllm", "lmstudio", "lm_studio", "llama.cpp", "llamacpp", "local")
_DATE_SUFFIX = re.compile(r"[-@](?:\d{4}-\d\d-\d\d|\d{8})$")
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


class OwnPrice(NamedTuple):
    """A project's price for a model, in US dollars for a million tokens. A name that ends in * is a prefix."""

    model: str
    input: float
    output: float
    cached: float | None = None
    cache_write: float | None = None


def load_price_list() -> None:
    """Ahead of the first model call, which would otherwise wait for it."""
    _find_model("", None)


def price_nanodollars(
    model: str, provider: str | None, usage: Usage, at_ns: int, own: tuple[OwnPrice, ...] = ()
) -> int | None:
    """None where the model has no price, or a count that it depends on is unknown."""
    rates = (own and _own_rates(model, own)) or _rates(model, provider, at_ns // NANO // _PRICE_PERIOD_SECONDS)
    if rates is None or usage.input is None or (usage.output is None and rates.output.base):
        return None
    cached, cache_write = usage.cached or 0, usage.cache_write or 0
    size = max(usage.input, cached + cache_write)
    return round(
        (size - cached - cache_write) * rates.input.at(size)
        + (cached and cached * rates.cached.at(size))
        + (cache_write and cache_write * rates.cache_write.at(size))
        + (usage.output or 0) * rates.output.at(size)
        + rates.per_request
    )


@lru_cache(maxsize=4096)
def _own_rates(model: str, own: tuple[OwnPrice, ...]) -> _Rates | None:
    bare = model.lower().rpartition("/")[2]
    names = [model.lower(), bare, _DATE_SUFFIX.sub("", bare)]
    by_name = {price.model.lower(): price for price in own}
    prefixes = sorted((name for name in by_name if name.endswith("*")), key=len, reverse=True)
    names += [prefix for prefix in prefixes if any(name.startswith(prefix[:-1]) for name in names)]
    if (price := next((by_name[name] for name in names if name in by_name), None)) is None:
        return None
    per_million = (
        price.input if amount is None else amount
        for amount in (price.input, price.output, price.cached, price.cache_write)
    )
    input_rate, output, cached, cache_write = (_Rate(amount * 1000, ()) for amount in per_million)
    return _Rates(input_rate, output, cached, cache_write, per_request=0)


# The library takes 150 µs to price a call, about as long as the rest of indexing it, so only its rates are used.
@lru_cache(maxsize=4096)
def _rates(model: str, provider: str | None, period: int) -> _Rates | None:
    from genai_prices.types import TieredPrices

    if (listed := _find_model(model, provider)) is None:
        return None
    prices = listed.get_prices(datetime.fromtimestamp(period * _PRICE_PERIOD_SECONDS, UTC))
    if prices.input_mtok is None and prices.output_mtok is None:
        return None  # priced by the minute or by the image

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
    if (provider or "").lower().startswith(_SELF_HOSTED) or model.lower().startswith(_SELF_HOSTED):
        return None
    # Imported late: loading the list takes a second.
    from genai_prices.data_snapshot import DataSnapshot, get_snapshot

    # A snapshot remembers every name that it is asked for, and names are the sender's to choose.
    prices = DataSnapshot(get_snapshot().providers, from_auto_update=False)
    prefix, _, bare = model.rpartition("/")
    # Routers write "openai/gpt-4o", and frameworks give their own name as the provider.
    # Vercel adds the API to it ("openai.chat"), and Bedrock begins a model's name with its maker ("us.anthropic.").
    attempts = [
        (model, provider),
        (model, provider and provider.partition(".")[0]),
        (bare, prefix or provider),
        (bare, None),
        (bare.partition(":")[2] or bare, None),
        (bare, "aws" if "." in bare.partition("-")[0] else None),
    ]
    for name, provider_id in dict.fromkeys(attempts):
        try:
            return prices.find_provider_model(name, None, provider_id, None)[1]
        except LookupError:
            continue
    return None
