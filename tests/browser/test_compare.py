import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.axe import findings_in_both_themes, serious_findings
from tests.browser.screens import add_member, button, heading, record
from tests.support.spans import agent, chat, tool

HOSTILE = "<img src=x onerror=alert(1)><script>alert(2)</script>"


def said(*messages):
    return json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]} for role, text in messages])


def run(trace, stock, *, retry=False, temperature=0):
    within = {"trace": trace, "parent": 1}
    prompt = said(("system", "Be brief."), ("user", "Any tents?"), ("user", f"The warehouse says that {stock} today."))
    asked = {"gen_ai.input.messages": prompt, "gen_ai.request.temperature": temperature}
    result = {"gen_ai.output.messages": said(("assistant", stock))}
    return [
        agent(1, f"compared-{trace}", "camper", question=f"Any tents? {HOSTILE}", more=result, trace=trace),
        *(tool(10 + n, f"prepare_{n}", at=20 * n + 1, **within) for n in range(8)),
        tool(2, "stock", result=json.dumps({"note": stock, "sku": 2**64 + trace}), at=300, **within),
        *([tool(3, HOSTILE, error=HOSTILE, at=400, **within)] if retry else []),
        chat(4, (100 + 50 * retry, 10), prompt="", answer=stock, more=asked, at=500, **within),
    ]


@pytest.fixture(scope="module")
def runs(project):
    return record(project, *run(7101, "three are left")), record(
        project, *run(7102, f"none {HOSTILE} are left", retry=True, temperature=1)
    )


def address(a, b):
    return f"{a}/compare?with={b.rsplit('/')[-1]}"


@pytest.fixture
def compared(owner, runs):
    owner.goto(address(*runs))
    expect(topic(owner, "Result")).to_be_visible()
    return owner


def selected(page):
    return page.get_by_role("option", selected=True)


def topic(page, title):
    return page.get_by_role("region", name="Selected pair").get_by_role("region", name=title, exact=True)


def test_it_opens_at_the_first_divergence_with_its_payloads_and_the_totals(compared):
    expect(selected(compared)).to_have_accessible_name(re.compile("step 10, stock. First divergence. Different output"))
    expect(topic(compared, "Result")).to_contain_text(str(2**64 + 7102))
    expect(topic(compared, "Arguments")).to_contain_text("Same in both")
    differences = compared.get_by_role("row", name="B − A").get_by_role("cell")
    expect(differences).to_have_text(["same", "+50", "same", re.compile(r"^\+\$"), "+1", "same", "same", "+1"])

    compared.get_by_role("link", name="Step 10 in the replay of B").click()

    expect(compared).to_have_url(re.compile(f"step={7102:032x}{2:016x}"))


def test_keys_walk_the_differences_and_markup_stays_text(compared):
    compared.keyboard.press("n")
    expect(selected(compared)).to_have_accessible_name(f"B: step 11, {HOSTILE}, failed. Only in B")
    expect(topic(compared, "Error")).to_contain_text(HOSTILE)

    button(compared, "Next difference").click()
    prompt = topic(compared, "Input messages")
    expect(prompt.locator("del")).to_contain_text(["three"])
    expect(prompt).to_contain_text(HOSTILE)
    expect(prompt).not_to_contain_text("Be brief.")
    button(prompt, "2 equal messages").click()
    expect(prompt).to_contain_text("Be brief.")
    expect(topic(compared, "Parameters")).to_contain_text("temperature")
    expect(compared.locator("main img, main script")).to_have_count(0)

    compared.keyboard.press("d")
    expect(selected(compared)).to_contain_text("stock")
    compared.keyboard.press("p")
    expect(selected(compared)).to_contain_text("agent")


def test_equal_steps_fold_and_unfold(compared):
    options = compared.get_by_role("option")
    compared.get_by_role("option", name="Show 6 equal steps").click()
    expect(options).to_have_count(12)

    compared.keyboard.press("f")
    compared.keyboard.press("f")
    expect(options).to_have_count(7)

    compared.keyboard.press("ArrowUp")
    compared.keyboard.press("ArrowUp")
    expect(selected(compared)).to_contain_text("prepare_6")


def test_the_selected_pair_survives_a_reload_and_a_swap(compared):
    compared.get_by_role("option", name="Only in B").click()
    compared.reload()
    expect(selected(compared)).to_contain_text("only B")

    compared.get_by_role("link", name="Swap").click()

    expect(selected(compared)).to_contain_text("only A")


def test_the_other_is_picked_from_a_list_or_by_a_link_or_an_id(owner, runs, site):
    a, b = runs
    owner.goto(f"{a}/compare")
    field = owner.get_by_label("Link or id")
    field.fill("no such thing")
    field.press("Enter")
    expect(owner.get_by_role("alert")).to_contain_text("No conversation")
    assert serious_findings(owner) == []

    for pasted in ["compared-7102", f"{site.url}{b}?step=1", b.rsplit("/")[-1], f" {7102:032x} "]:
        field.fill(pasted)
        field.press("Enter")
        expect(owner).to_have_url(address(a, b))
        owner.get_by_role("link", name="Choose another").click()

    owner.get_by_role("region", name="With the same end user").get_by_role("link").click()
    expect(owner).to_have_url(address(a, b))


def test_a_long_conversation_equals_itself_in_a_few_rows(owner, project):
    steps = (tool(n, f"step_{n}", trace=7103, parent=1, at=n * 20) for n in range(2, 1001))
    path = record(project, agent(1, trace=7103), *steps)
    owner.goto(address(path, path))
    expect(owner.get_by_text("No differences in 1,000 steps")).to_be_visible()

    owner.keyboard.press("End")

    expect(selected(owner)).to_contain_text("step_1000")
    expect(selected(owner)).to_be_in_viewport()
    assert owner.get_by_role("option").count() < 50


def test_a_missing_conversation_is_named(owner, runs):
    owner.goto(f"{runs[0]}/compare?with=gone")

    expect(heading(owner, "The other conversation not found")).to_be_visible()


def test_an_analyst_is_told_why_not(page, site, project, runs, cookies_of):
    page.context.add_cookies(cookies_of(add_member(site, project.tenant_slug, "analyst")))
    page.goto(address(*runs))

    expect(heading(page, "Your role cannot compare")).to_be_visible()


def test_axe_finds_nothing_serious(compared):
    assert findings_in_both_themes(compared) == []

    compared.keyboard.press("End")
    expect(topic(compared, "Input messages")).to_be_visible()
    assert findings_in_both_themes(compared) == []
