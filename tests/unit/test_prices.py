from datetime import UTC, datetime

import genai_prices
import pytest

from playhead_server.dialects.prices import price_nanodollars
from playhead_server.dialects.types import Usage
from tests.support.spans import START_NS


@pytest.mark.parametrize("usage", [Usage(1000, 50, 0, 0), Usage(9000, 7, 6000, 2000), Usage(300_000, 900, 50_000, 0)])
@pytest.mark.parametrize(
    ("model", "provider"),
    [
        ("gpt-4o-mini-2024-07-18", "openai"),
        ("claude-sonnet-4-5", "anthropic"),
        ("gemini-2.5-pro", "google"),
        ("deepseek-chat", "deepseek"),
        ("sonar", "perplexity"),
    ],
)
def test_the_quick_sum_agrees_with_the_library(model, provider, usage):
    counts = genai_prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cached,
        cache_write_tokens=usage.cache_write,
    )
    when = datetime.fromtimestamp(START_NS // 10**9, UTC)
    expected = genai_prices.calc_price(counts, model, provider_id=provider, genai_request_timestamp=when).total_price

    assert price_nanodollars(model, provider, usage, START_NS) == pytest.approx(float(expected) * 10**9, abs=1)


@pytest.mark.parametrize(("model", "provider"), [("openai/gpt-4o-mini", None), ("gpt-4o-mini", "some-framework")])
def test_a_prefix_or_an_unknown_provider_does_not_hide_the_price(model, provider):
    assert price_nanodollars(model, provider, Usage(1000, 0), START_NS) == 150_000


def test_an_unknown_model_has_no_price():
    assert price_nanodollars("made-up-model", "openai", Usage(1000, 10), START_NS) is None
