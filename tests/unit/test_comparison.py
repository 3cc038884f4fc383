import itertools
import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from playhead._comparison import Measure, compare, sequences

START = datetime(2026, 5, 28, tzinfo=UTC)
_ids = itertools.count()


def step(name, given=None, result=None, *below, kind="tool.call", together=False, **fields):
    """`together` starts it while the sibling before it still runs."""
    fields = {"kind": kind, "name": name, "input": given, "output": result, "status": "ok"} | fields
    return fields, below, together


def agent(question, answer, *below, name="agent", **fields):
    return step(name, question, answer, *below, kind="agent.run", **fields)


def said(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def call(history, answer, model="gpt-4o", **fields):
    messages = {"input_messages": [said("user", text) for text in history], "output_messages": [said("ai", answer)]}
    return step(f"chat {model}", kind="llm.call", model=model, **messages | fields)


def events(*turns):
    made, clock = [], itertools.count()

    def add(node, trace, parent):
        fields, below, _ = node
        event = {"id": f"e{next(_ids)}", "trace_id": trace, "parent_id": parent, "at": next(clock)} | fields
        made.append(event)
        running = []
        for child in below:
            running = [*(running if child[2] else []), add(child, trace, event["id"])]
            for sibling in running:
                sibling["duration_ms"] = running[-1]["at"] + running[-1]["duration_ms"] - sibling["at"]
        event["start_time"] = (START + timedelta(milliseconds=event["at"])).isoformat()
        event["duration_ms"] = next(clock) - event["at"]
        return event

    for turn in turns:
        add(turn, f"t{next(_ids)}", None)
    return made


def numbers(pair):
    return pair.a and pair.a.number, pair.b and pair.b.number


def differing(comparison):
    return [(*numbers(pair), *pair.differences) for pair in comparison.pairs if pair.change != "same"]


def under_agent(*steps):
    return events(agent("q", "a", *steps))


def test_the_first_divergence_is_the_cause_and_not_the_root_that_passes_it_on():
    def run(stock):
        return events(agent("q", stock, call(["q"], "look"), step("stock", 1, stock), call(["q", stock], stock)))

    comparison = compare(run("3 left"), run("none"))

    assert differing(comparison) == [(1, 1, "output"), (3, 3, "output"), (4, 4, "input", "output")]
    assert numbers(comparison.first_divergence) == (3, 3)
    assert not comparison.identical


def test_a_last_child_comes_before_its_parents_output_and_a_question_before_both():
    a = events(agent("q", "x", step("t", 1, "x")))

    assert numbers(compare(a, events(agent("q", "y", step("t", 1, "y")))).first_divergence) == (2, 2)
    assert numbers(compare(a, events(agent("r", "y", step("t", 1, "y")))).first_divergence) == (1, 1)


def test_an_inserted_retry_shifts_nothing():
    rest = step("pay", 1, "paid"), step("mail", 1, "sent")

    comparison = compare(under_agent(*rest), under_agent(step("pay", 1, status="error"), *rest))

    assert differing(comparison) == [(None, 2)]
    assert comparison.errors == Measure(0, 1)


def test_an_inserted_turn_shifts_nothing_though_every_later_history_differs():
    def talk(*questions):
        return events(*(agent(q, f"{n}", call(questions[: n + 1], f"{n}")) for n, q in enumerate(questions)))

    comparison = compare(talk("hi", "refund"), talk("hi", "hours", "refund"))

    assert [numbers(pair) for pair in comparison.pairs] == [(1, 1), (2, 2), (None, 3), (None, 4), (3, 5), (4, 6)]


def test_a_call_to_another_model_is_changed():
    assert differing(compare(events(call(["q"], "a")), events(call(["q"], "a", "o3")))) == [(1, 1, "model")]


def test_another_temperature_or_tool_definition_is_another_input():
    def run(attributes):
        return events(call(["q"], "a", attributes=attributes))

    for key, one, other in [
        ("gen_ai.request.temperature", 0, 1),
        ("llm.invocation_parameters", '{"top_p": 1}', '{"top_p": 0.5}'),
        ("llm.tools.0.tool.json_schema", '{"name": "a"}', '{"name": "b"}'),
    ]:
        assert differing(compare(run({key: one}), run({key: other}))) == [(1, 1, "input")]
    assert compare(run({"gen_ai.response.id": "a"}), run({"gen_ai.response.id": "b"})).identical


@pytest.mark.parametrize("order", list(itertools.permutations(range(4))))
def test_parallel_steps_may_start_in_any_order(order):
    work = [("weather", "Paris"), ("weather", "Rome"), ("weather", "Oslo"), ("news", "Paris")]

    def run(order, together):
        steps = [step(*work[n], n, step("http", n), together=together and n != order[0]) for n in order]
        return under_agent(call(["q"], "go"), *steps, call(["r"], "done"))

    assert compare(run(range(4), True), run(order, True)).identical
    assert compare(run(range(4), False), run(order, False)).identical == (order == (0, 1, 2, 3))


def test_a_parallel_step_that_moved_and_changed_keeps_its_partner():
    a = under_agent(step("weather", "Paris", 20), step("weather", "Rome", 30, together=True))
    b = under_agent(step("weather", "Rome", 31), step("weather", "Paris", 20, together=True))

    assert differing(compare(a, b)) == [(3, 2, "output")]


def test_a_renamed_or_added_wrapper_leaves_the_steps_below_it_paired():
    work = step("a", 1), step("b", 2)

    assert differing(compare(under_agent(*work), events(agent("q", "a", *work, name="v2")))) == [(1, None), (None, 1)]
    assert differing(compare(under_agent(*work), under_agent(step("retry", None, None, *work)))) == [(None, 2)]


def test_ids_and_times_that_differ_on_every_run_are_no_difference():
    def run(n):
        asked = {"role": "assistant", "parts": [{"type": "tool_call", "id": f"c{n}", "name": "t", "arguments": {}}]}
        state = {"messages": [{"kwargs": {"type": "human", "id": f"m{n}", "content": "hi"}}]}
        response = {"object": "chat.completion", "id": f"r{n}", "created": n}
        return under_agent(
            call(["q"], "", output_messages=[asked]),
            step(f"node {n:032x}", state, response, kind="span"),
            step("t", f"Step(<Db at 0x{n:012}>, Timing(start_time={n}), id='call_{n:024}')", 1.0 if n == 1 else 1),
        )

    assert compare(run(1), run(2)).identical


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"id": 1, "parts": []}, {"id": 2, "parts": []}),
        ({"created_at": "May"}, {"created_at": "June"}),
        ({"type": "system", "id": "srv-1"}, {"type": "system", "id": "srv-2"}),
        ({"role": "admin", "content": "", "usage": 1}, {"role": "admin", "content": "", "usage": 2}),
        (2**64, 2**64 + 1),
        (0, None),
        ("1", 1),
    ],
)
def test_a_tools_own_values_are_a_difference(one, other):
    assert differing(compare(events(step("t", 1, one)), events(step("t", 1, other)))) == [(1, 1, "output")]


def test_a_folded_duplicate_is_no_step_but_its_usage_may_count():
    usage = {"input_tokens": 100, "cost_usd": 0.1}
    twin = call(["q"], "a", folded_into="other", usage_counts=True, cost_counts=False, **usage)
    a = under_agent(call(["q"], "a", usage_counts=False, cost_counts=True, **usage), twin)

    comparison = compare(a, under_agent(call(["q"], "a", usage_counts=True, input_tokens=130)))

    assert comparison.identical
    assert comparison.kinds == {"agent.run": Measure(1, 1), "llm.call": Measure(1, 1)}
    assert (comparison.input_tokens.difference, comparison.duration_ms) == (30, Measure(5, 3))
    assert (comparison.cost_usd, comparison.cost_usd.difference) == (Measure(0.1, None), None)


def test_the_text_names_the_divergence_and_shows_control_characters():
    comparison = compare(under_agent(), under_agent(step("wipe\x1b[2J\n\u202e\ud800")))

    assert r"First divergence: step 2 of B, tool.call wipe\x1b[2J\n\u202e\ud800: only in B" in comparison.summary()
    assert all(line.isprintable() for line in comparison.to_text().split("\n"))
    assert ["tool.call", "0", "1", "+1"] in [line.split() for line in comparison.summary().splitlines()]
    assert json.loads(json.dumps(comparison.to_dict()))["first_divergence"] == 1


def test_nothing_equals_nothing():
    assert compare([], []).identical
    assert differing(compare([], under_agent())) == [(None, 1)]


def random_talk(rng, *, parallel):
    def node(depth):
        below = [node(depth + 1) for _ in range(rng.choice([0, 0, 1, 3, 50 if depth == 0 else 2]) if depth < 2 else 0)]
        together = parallel and rng.random() < 0.4
        return step(rng.choice("abc"), rng.randrange(4), rng.randrange(3), *below, together=together)

    return events(*(node(0) for _ in range(rng.randrange(5))))


@pytest.mark.parametrize("seed", range(60))
def test_any_two_conversations_align_soundly(seed):
    rng, parallel = random.Random(seed), seed % 2
    a, b = random_talk(rng, parallel=parallel), random_talk(rng, parallel=parallel)

    comparison, mirror = compare(a, b), compare(iter(b), iter(a))

    assert [pair.a.id for pair in comparison.pairs if pair.a] == [event["id"] for event in a]
    in_b = [pair.b.number for pair in comparison.pairs if pair.b]
    assert (sorted(in_b) if parallel else in_b) == list(range(1, len(b) + 1))
    assert {(p.a, p.b, p.differences) for p in comparison.pairs} == {(p.b, p.a, p.differences) for p in mirror.pairs}
    assert compare(a, a).identical


def test_one_step_that_is_equal_by_chance_does_not_pull_long_runs_apart():
    a, b = ([step("t", (side, n)) for n in range(200)] for side in "ab")
    a[5] = b[190] = step("t", "chance")

    assert all(pair.a and pair.b for pair in compare(under_agent(*a), under_agent(*b)).pairs)


LONG = 3000
LONG_RUNS = {
    "a block inserted": (
        lambda n: step("t", n),
        lambda n: step("t", n if n < 100 else n - 500 + 0.5 * (n < 600)),
        1000,
    ),
    "all alike": (lambda n: step("t"), lambda n: step("t" if n % 1000 else "u"), 6),
    "all changed": (lambda n: step("t", n, n), lambda n: step("t", -n - 1, -n - 1), LONG),
    "wholly different": (lambda n: step(f"a{n}"), lambda n: step(f"b{n}"), 2 * LONG),
}


@pytest.mark.parametrize(("make_a", "make_b", "expected"), LONG_RUNS.values(), ids=LONG_RUNS)
def test_the_work_grows_with_the_length_and_not_its_square(make_a, make_b, expected, monkeypatch):
    weighed, best = [], sequences._best
    monkeypatch.setattr(sequences, "_best", lambda a, b: weighed.append(len(a) * len(b)) or best(a, b))

    comparison = compare(under_agent(*map(make_a, range(LONG))), under_agent(*map(make_b, range(LONG))))

    assert len(differing(comparison)) == expected
    assert sum(weighed) <= 5 * sequences.WINDOW * LONG


def test_a_chain_thousands_deep_is_compared():
    def chain(last):
        made = events(*[step("t")] * LONG, step("t", 1, last))
        return [event | {"trace_id": "t", "parent_id": made[n - 1]["id"]} for n, event in enumerate(made)]

    assert numbers(compare(chain("x"), chain("y")).first_divergence) == (LONG + 1, LONG + 1)
