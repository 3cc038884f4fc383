import random
from collections import Counter

import pytest

from playhead_server.explain.candidates import holds_an_id, is_a_payload, may_explain, restates_status
from playhead_server.explain.factors import find_factors
from playhead_server.explain.samples import Sample, with_the_same_mix
from playhead_server.explain.significance import chance_of


def sample(values, *, conversation=None, turn=None, operation="step", **fields):
    turn = turn or object()
    return Sample(conversation or turn, turn, operation, {key: {str(one)} for key, one in values.items()}, **fields)


def noise(rng, keys=12):
    return {f"key{number}": rng.randrange(2 + number) for number in range(keys)}


def named(selected, baseline):
    return [f"{factor.key}={factor.value}" for factor in find_factors(selected, baseline)]


def split(rng, describe, is_selected, size=200):
    sides = {True: [], False: []}
    while min(map(len, sides.values())) < size:
        values = describe()
        if len(side := sides[is_selected(values)]) < size:
            side.append(sample(values | noise(rng, 4)))
    return sides[True], sides[False]


def test_fishers_test_matches_the_tea_tasting_experiment():
    assert (chance_of(4, 4, 0, 4), chance_of(3, 4, 1, 4)) == pytest.approx((1 / 70, 17 / 70))


@pytest.mark.parametrize(("conversations", "turns", "events"), [(120, 1, 1), (6, 1, 1), (8, 1, 15), (6, 10, 2)])
def test_noise_gives_no_factor_even_where_the_events_of_a_turn_or_conversation_share_it(conversations, turns, events):
    def side(rng, size):
        for conversation in (object() for _ in range(size)):
            lasting = {f"lasting.{key}": value for key, value in noise(rng, 4).items()}
            for turn in (object() for _ in range(turns)):
                yield from [sample(lasting | noise(rng, 6), conversation=conversation, turn=turn)] * events

    alarms = [
        named(list(side(rng, conversations)), list(side(rng, 120 // turns // events)))
        for rng in map(random.Random, range(60))
    ]
    assert sum(map(bool, alarms)) <= 1


@pytest.mark.parametrize("seed", range(5))
def test_a_rare_cause_comes_before_values_that_go_with_it(seed):
    rng = random.Random(seed)

    def describe():
        shard = rng.randrange(30)
        return {"shard.id": shard, "region": shard % 3, "host": f"{shard}-{rng.randrange(2)}"}

    found = named(*split(rng, describe, lambda values: rng.random() < (0.9 if values["shard.id"] == 7 else 0.03)))
    assert found[0] == "shard.id=7"
    assert "region=1" in found


@pytest.mark.parametrize("seed", range(5))
def test_a_second_cause_comes_before_an_echo_of_the_first(seed):
    rng = random.Random(seed)

    def describe():
        is_cold = rng.random() < 0.2
        return {"cold": is_cold, "echo": is_cold and rng.random() < 0.8, "retried": rng.random() < 0.08}

    found = named(*split(rng, describe, lambda values: values["cold"] or values["retried"]))
    assert found[:3] == ["cold=True", "retried=True", "echo=True"]


def test_a_handful_of_events_shows_a_stark_cause():
    rng = random.Random(0)
    baseline = [sample(noise(rng, 4) | {"index": rng.randrange(10)}) for _ in range(200)]

    assert named([sample(noise(rng, 4) | {"index": 3}) for _ in range(5)], baseline) == ["index=3"]


def test_a_value_that_varies_within_turns_shows_in_a_single_long_one():
    rng = random.Random(0)
    baseline = [sample({"index": rng.randrange(4)}, turn="only") for _ in range(200)]

    assert named([sample({"index": 3}, turn="only")] * 60, baseline) == ["index=3"]


def test_what_is_common_everywhere_or_spread_like_an_id_is_no_factor():
    selected = [sample({"tls": True, "ticket": 1}) for _ in range(200)]
    baseline = [sample({"tls": number % 10 > 0, "ticket": number}) for number in range(200)]

    assert named(selected, baseline) == []


def test_a_value_that_several_keys_and_a_label_repeat_is_one_factor():
    def side(model):
        return [sample({"asked": model, "served": model}, labels={"model": model}) for _ in range(20)]

    assert find_factors(side("large"), side("small")) == [("asked", "large", "model", 20, 0)]


def test_both_sides_get_the_same_mix_of_operations():
    def side(**counts):
        return [sample({}, operation=name) for name in Counter(counts).elements()]

    kept = with_the_same_mix(side(search=30, tool=10, lone=5), side(search=60, tool=100, other=50))
    mixes = [Counter(one.operation for one in some) for some in kept]
    assert mixes == [{"search": 30, "tool": 10}, {"search": 60, "tool": 20}]


def test_ids_payloads_measurements_and_symptoms_are_told_from_settings():
    idle = """user.id session.id app.userId metadata.thread_id gen_ai.response.id gen_ai.tool.call.id user.email
    input.value output.mime_type llm.input_messages.0.message.role gen_ai.prompt.3.content llm.token_count.total
    gen_ai.usage.input_tokens ai.usage.promptTokens db.duration_ms ai.response.timestamp"""
    telling = """db.namespace cloud.region shard.id gen_ai.data_source.id gen_ai.request.max_tokens retry.count
    user.tier prompt.version http.timeout_ms llm.model_name cache.hit 地域"""

    assert [key for key in (idle + " " + telling).split() if may_explain(key)] == telling.split()
    assert (is_a_payload("app.prompt", "Where is it?"), is_a_payload("app.prompt", "long-v2")) == (True, False)
    assert (restates_status("error.type", "Timeout"), restates_status("account.status", "frozen")) == (True, False)
    assert (holds_an_id('{"user_id": "ana"}'), holds_an_id('{"plan": 1}')) == (True, False)
