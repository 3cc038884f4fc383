from datetime import UTC, datetime

import genai_prices
import pytest

from playhead_server.dialects.prices import OwnPrice, price_nanodollars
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


@pytest.mark.parametrize(
    ("model", "provider"),
    [("openai/gpt-4o-mini", None), ("gpt-4o-mini", "some-framework"), ("openai:gpt-4o-mini", None)],
)
def test_a_prefix_or_an_unknown_provider_does_not_hide_the_price(model, provider):
    assert price_nanodollars(model, provider, Usage(1000, 0), START_NS) == 150_000


@pytest.mark.parametrize(
    ("model", "provider", "usage"),
    [
        ("made-up-model", "openai", Usage(1000, 10)),
        ("gpt-4o", "openai", Usage(1000, None)),
        ("gpt-4o", "openai", Usage(None, 10)),
        ("whisper-1", "openai", Usage(1000, 10)),
        ("deepseek-r1:7b", "ollama", Usage(1000, 10)),
    ],
)
def test_unknown_stays_unknown(model, provider, usage):
    assert price_nanodollars(model, provider, usage, START_NS) is None


def test_an_embedding_needs_no_output_count():
    assert price_nanodollars("text-embedding-3-small", "openai", Usage(1000), START_NS) == 20_000


@pytest.mark.parametrize(
    ("model", "dollars_a_million"),
    [("GPT-4o", 1), ("azure/gpt-4o-2024-08-06", 1), ("gpt-4o-mini", 0.15), ("ft:shop-v2", 3), ("ft:other", 2)],
)
def test_a_projects_own_price_matches_the_closest_name(model, dollars_a_million):
    own = (OwnPrice("gpt-4o", 1, 9), OwnPrice("ft:*", 2, 9), OwnPrice("ft:shop*", 3, 9))
    assert price_nanodollars(model, None, Usage(1000, 0), START_NS, own) == dollars_a_million * 10**6


def test_a_bedrock_model_is_priced_whatever_the_provider_is_called():
    model = "us.anthropic.claude-sonnet-4-20250514-v1:0"
    assert price_nanodollars(model, "strands-agents", Usage(1000, 0), START_NS) == 3_000_000
