import re
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.screens import add_member, button, heading, list_path, open_tab, rows, section, steps
from tests.support.processes import clean_environment
from tests.support.programs import ROOT
from tests.support.spans import agent


def test_the_printed_link_leads_to_a_demo_replay_and_works_once(page, site):
    [link] = re.findall(r"http://\S+/login/link/\w+", site.log.read_text())

    page.goto(link)
    expect(page.get_by_role("banner")).to_contain_text("Demo data")
    rows(page).filter(has_text="demo-wrong-answer").click()
    steps(page, "Retrieval").click()

    expect(section(page, "Query")).to_contain_text("Can I return sale items?")
    expect(section(page, "Documents")).to_contain_text(re.compile(r"Rank 1.*Score 0\.\d+Sale items are final"))
    expect(page.get_by_role("banner")).to_contain_text("Demo data")
    expect(page).to_have_title("Replay · Demo · Playhead")

    page.context.clear_cookies()
    page.goto(link)
    expect(page.get_by_text("That login link has expired")).to_be_visible()
    expect(page.get_by_text("playhead admin login-link --email")).to_be_visible()


def test_an_empty_project_notices_the_example_agent_and_replays_it(page, site, cookies_of):
    empty = site.project()
    page.context.add_cookies(cookies_of(empty.email))
    page.goto("/")
    expect(page).to_have_url(list_path(empty))
    expect(page.get_by_text("Waiting for the first span")).to_be_visible()
    button(page, "Create ingest key").click()
    key = page.get_by_role("figure", name="ingest key").locator("pre").inner_text()
    expect(page.get_by_role("figure", name="Python code")).to_contain_text(f'api_key="{key}"')

    environment = clean_environment(PLAYHEAD_URL=site.url, PLAYHEAD_API_KEY=key)
    example = [sys.executable, ROOT / "examples" / "support_agent.py"]
    printed = subprocess.run(example, env=environment, check=True, capture_output=True, text=True).stdout
    questions, answers = (re.findall(rf"{speaker}: +(.+)", printed) for speaker in ("Customer", "Agent"))

    expect(page.get_by_text("Connected.")).to_be_visible()
    expect(page.get_by_role("figure", name="ingest key")).to_contain_text(key)
    empty.settle()
    page.get_by_role("link", name="Open the latest replay").click()
    expect(heading(page, questions[0])).to_be_visible()
    expect(section(page, "Output")).to_contain_text(answers[0])

    steps(page, "Tool call: issue_refund").click()
    expect(section(page, "Arguments")).to_contain_text("A-1042")
    page.keyboard.press("End")
    steps(page, "Model call").last.click()
    expect(section(page, "Output")).to_contain_text(answers[-1])
    button(page, "Expand all").click()
    for said in ["You are the support assistant", "Customer lives in Berlin", *questions, *answers[:-1]]:
        expect(section(page, "Input")).to_contain_text(said)

    page.get_by_role("link", name="Connect").click()
    expect(heading(page, "Connect an agent")).to_be_visible()
    expect(page.get_by_role("main")).not_to_contain_text(key)


def test_the_copied_python_snippet_records_a_conversation_even_without_the_clipboard_api(owner, project):
    # As on plain http anywhere but localhost.
    owner.add_init_script("window.realClipboard = navigator.clipboard; delete Navigator.prototype.clipboard")
    owner.context.grant_permissions(["clipboard-read"])
    owner.goto(f"/projects/{project.id}/connect")
    button(owner, "Create ingest key").click()
    expect(owner.get_by_role("figure", name="ingest key")).to_be_visible()

    button(owner, "Copy Python code").click()
    expect(button(owner, "Copy Python code")).to_have_text("Copied")
    copied = owner.evaluate("realClipboard.readText()")
    subprocess.run([sys.executable, "-c", copied], env=clean_environment(), check=True)

    project.settle()
    assert [found["title"] for found in project.conversations(external_id="first-conversation")] == ["Is anyone there?"]
    open_tab(owner, "OTLP/gRPC")
    expect(owner.get_by_role("figure", name="environment variables")).to_contain_text('PROTOCOL="grpc"')


def test_opening_a_replay_uses_what_the_browser_fetched_ahead(owner, project):
    project.send(agent(1, "fetched-ahead", question="Is this quick?", trace=88_001))
    project.settle()
    [conversation] = project.conversations(external_id="fetched-ahead")

    answer = owner.goto(f"{list_path(project)}/{conversation['id']}")
    expect(owner.get_by_label("Selected step")).to_contain_text("Is this quick?")

    ahead = re.findall(r"<(/api/[^>]+)>", answer.headers["link"])
    fetched = owner.evaluate("performance.getEntriesByType('resource').map((one) => [one.name, one.initiatorType])")
    asked_again = [
        name for name, by in fetched if by == "fetch" and re.search(r"/(events|turns|projects)\?|/events/\w+$", name)
    ]
    assert (len(ahead), asked_again) == (6, [])


def test_a_payload_is_fetched_ahead_only_for_those_who_may_read_it(page, site, project, cookies_of):
    project.send(agent(1, "named-ahead", trace=88_002))
    project.settle()
    [conversation] = project.conversations(external_id="named-ahead")

    def steps_named_to(email, query=""):
        page.context.add_cookies(cookies_of(email))
        answer = page.request.get(f"{list_path(project)}/{conversation['id']}{query}")
        assert answer.ok
        return re.findall(r"/events/([^>]+)>", answer.headers["link"])

    assert steps_named_to(project.email) == [f"{88_002:032x}{1:016x}"]
    assert steps_named_to(project.email, f"?step={'a' * 48}") == ["a" * 48]
    assert steps_named_to(project.email, "?step=no%0Astep") == []
    assert steps_named_to(add_member(site, project.tenant_slug, "analyst")) == []
    assert steps_named_to(site.project().email) == []
