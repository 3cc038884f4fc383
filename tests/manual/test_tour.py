"""The tour, in a browser and a terminal. Each control is found by the name that the page gives in bold."""

import json
import re
import shlex

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.charts import matches, region
from tests.browser.screens import button, dialog, link, open_tab, panel, rows, selected_step, show, steps
from tests.manual.pages import PAGES
from tests.manual.reader import follows
from tests.support.programs import ROOT, need_lightest_chromium

TOUR = " ".join(PAGES["docs/tour.md"].text.split())

expect.set_options(timeout=20_000)


def bold(name):
    assert f"**{name}**" in TOUR
    return name


def typed(text):
    assert f"`{text}`" in TOUR
    return text


@pytest.fixture
def tab(site):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=need_lightest_chromium(), args=["--no-proxy-server"])
        own = browser.new_page(
            viewport={"width": 1366, "height": 768}, permissions=["clipboard-read", "clipboard-write"]
        )
        own.goto(re.search(r"http://\S+/login/link/\w+", site.log.read_text())[0])
        yield own
        browser.close()


def switch_to(tab, project):
    tab.get_by_role("banner").get_by_role("button", name="Local").click()
    tab.get_by_role("link", name=re.compile(f"^{bold(project)}")).click()
    expect(tab.get_by_role("banner").get_by_role("button", name="Local")).to_contain_text(project)


def open_conversation(tab, name):
    link(tab, bold("Conversations")).first.click()
    rows(tab).filter(has_text=typed(name)).click()


def connect(tab, reader):
    reader.save_as("agent.py")
    assert reader.shell() == "Your order was shipped.\n"
    switch_to(tab, "My agent")
    open_conversation(tab, "lost-parcel")
    expect(steps(tab, typed("lookup_order"))).to_be_visible()


def find_the_spike(tab):
    switch_to(tab, "Demo")
    link(tab, bold("Dashboard")).click()
    region(tab, "Departures").get_by_role("button", name=bold("search_help_centre was slow")).click()
    factor = region(tab, bold("Explain")).get_by_role("button").first
    expect(factor).to_contain_text(typed("db.namespace = kb-eu"))
    factor.click()
    matches(tab).first.click()
    expect(selected_step(tab)).to_contain_text("search_help_centre")


def replay(tab):
    open_conversation(tab, "demo-wrong-answer")
    show(tab, bold("Chat")).get_by_text("Sale items are final").click()
    open_tab(tab, bold("Context"))
    expect(panel(tab)).to_contain_text(typed("returns-sale-items-2022"))
    panel(tab).get_by_role("link", name=bold("Step 11: search_help_centre")).first.click()
    expect(panel(tab)).to_contain_text("Rank 1")


def arm(tab, edit, command):
    """Returns the words of the command to paste."""
    button(tab, bold("Branch from here")).click()
    output = dialog(tab).get_by_label(bold("Output"), exact=True)
    expect(output).not_to_be_empty()
    output.fill(edit(output.input_value()))
    button(dialog(tab), bold("Arm")).click()
    tab.get_by_label(bold("The command that starts your agent")).fill(typed(command))
    button(tab, bold("Copy command")).click()
    return shlex.split(tab.evaluate("navigator.clipboard.readText()"))


def branch_the_demo(tab, reader):
    (reader.folder / "examples").symlink_to(ROOT / "examples")
    command = "python examples/support_agent.py --customer demo-noor"
    copied = arm(tab, lambda articles: json.dumps(json.loads(articles)[1:]), command)
    assert "Sale items can be returned" in reader.run(*copied)


def branch(tab, reader):
    switch_to(tab, "My agent")
    open_conversation(tab, "lost-parcel")
    steps(tab, "lookup_order").click()
    copied = arm(tab, lambda order: order.replace(typed("shipped"), typed("lost")), "python agent.py")
    code = copied[copied.index("--launch") + 1]
    assert copied == shlex.split(reader.take("sh").replace("$LAUNCH_CODE", code))
    assert reader.run(*copied) == "Your order was lost.\n"
    link(tab, bold("Compare with parent")).click()
    expect(tab.get_by_role("main")).to_contain_text("lost")


def erase(tab):
    link(tab, bold("Settings")).click()
    link(tab, bold("Erasure")).click()
    tab.get_by_label(bold("End user's id")).fill(typed("customer-7"))
    tab.keyboard.press("Enter")
    dialog(tab).get_by_role("textbox").fill(typed("erase"))
    dialog(tab).get_by_role("button", name=bold("Erase"), exact=True).click()
    with tab.expect_download() as receipt:
        button(tab, bold("Download the receipt")).click()
    return json.loads(receipt.value.path().read_text())


@follows("docs/tour.md")
def test_a_newcomer_takes_the_five_steps(tab, reader, site):
    reader.env["PLAYHEAD_API_KEY"] = re.search(r"phk_\w+", site.log.read_text())[0]

    connect(tab, reader)
    find_the_spike(tab)
    replay(tab)
    branch_the_demo(tab, reader)
    branch(tab, reader)
    receipt = erase(tab)

    assert receipt["counts"]["conversations"] == 2
