import json

from playwright.sync_api import expect

from tests.browser.screens import VIEWS, button, list_path, open_tab, panel, press, record, rows, scrubber, show, steps
from tests.support.annotations import add, event_id
from tests.support.spans import agent, chat, key_values, span, tool

HTML = "<img class=planted src=/planted onerror=f()><script>f()</script>"
HOSTILE = f"{HTML}![x](/planted)\x1b[2J\x07\u202egnp.exe"

_ACTIVE_CONTENT = """() => [...document.body.querySelectorAll("*")].filter((element) => {
  const own = [...element.childNodes].map((node) => node.nodeValue);
  const shown = [...own, element.getAttribute("title"), element.ariaLabel, element.ariaValueText].join();
  return element.matches(".planted, script, main img") || /[\\x1b\\x07\\u202e]/.test(shown);
}).map((element) => element.outerHTML.slice(0, 200))"""


def _hostile_steps(trace, text):
    fields = {text: text}
    placed = {"trace": trace, "parent": 1}

    def step(number, kind, sent, received):
        payload = {"playhead.input": json.dumps(sent), "playhead.output": json.dumps(received)}
        return span(number, text, {"playhead.kind": kind, **payload, **fields}, **placed)

    parts = [
        {"type": "text", "content": text},
        {"type": "reasoning", "content": text},
        {"type": "tool_call", "id": text, "name": text, "arguments": fields},
        {"type": "tool_call_response", "id": text, "response": text},
        {"type": "uri", "modality": text, "uri": text},
        {"type": "blob", "modality": fields, "mime_type": text, "content": text},
        {"type": text, **fields},
    ]
    prompt = {"gen_ai.input.messages": json.dumps([{"role": "user", "name": text, "parts": parts}])}
    exception = key_values({f"exception.{field}": text for field in ("type", "message", "stacktrace")})
    events = [{"name": "exception", "attributes": exception}, {"name": text}]
    document = {"id": text, "content": text, "metadata": fields}
    return [
        agent(1, text, text, question=text, name=text, trace=trace),
        chat(2, prompt="", answer=text, model=text, name=text, more=prompt, **placed),
        tool(3, text, json.dumps(fields), text, error=text, events=events, **placed),
        step(4, "query.execute", {"query": text, **fields}, {"documents": [document]}),
        step(5, "memory.read", {"query": text}, {"results": [{"key": text, "content": text}]}),
        step(6, "memory.write", {"key": text, "content": text, "previous": text}, None),
        step(7, "memory.delete", {"key": text, "reason": text}, None),
        step(8, "policy.check", fields, {"allowed": False, "reason": text}),
        step(9, "decision", {"options": [text]}, {"choice": text, "reasoning": text}),
        *(tool(number, text, json.dumps(fields), text, at=number * 20, **placed) for number in range(10, 15)),
        span(15, text, fields, trace=trace, parent=99, at=400),
    ]


def _expect_inert(place):
    expect(place).to_contain_text(HTML)
    expect(place).to_contain_text("U+202E")
    assert place.page.evaluate(_ACTIVE_CONTENT) == []


def test_script_html_and_terminal_escapes_in_every_field_stay_text_in_every_view_and_tab(owner, project):
    path = record(project, *_hostile_steps(500, HOSTILE), resource={"service.name": HOSTILE}, scope=HOSTILE)
    conversation, about_call = {"id": path.rsplit("/", 1)[1]}, {"event_id": event_id(2, 500)}
    add(project, conversation, "notes", text=HOSTILE, **about_call)
    add(project, conversation, "scores", name=HOSTILE, label=HOSTILE, comment=HOSTILE, **about_call)
    add(project, conversation, "tags", name=HOSTILE)
    requested = []
    owner.on("request", lambda request: requested.append(request.url))

    owner.goto(f"{list_path(project)}?trace_id={500:032x}")
    _expect_inert(rows(owner))
    rows(owner).get_by_role("link").first.click()

    _expect_inert(owner.get_by_role("region", name="Gaps"))
    scrubber(owner).hover()
    _expect_inert(owner.get_by_role("region", name="Player"))
    inspected = panel(owner).get_by_role("tabpanel")
    for tab in ("Overview", "Attributes", "JSON"):
        open_tab(owner, tab)
        for at in range(9):
            steps(owner).nth(at).click()
            expect(inspected.get_by_text("Loading")).to_have_count(0)
            _expect_inert(inspected)
    steps(owner, "Model call").click()
    for tab in ("Context", "Notes"):
        open_tab(owner, tab)
        _expect_inert(inspected)
    for name in VIEWS:
        _expect_inert(show(owner, name))

    button(owner, "1 note, 1 score").click()
    _expect_inert(owner.get_by_role("dialog", name="Notes and scores"))
    press(owner, "Escape")
    owner.keyboard.type("/gnp.exe\n")
    _expect_inert(owner.get_by_role("list", name="Hits"))

    owner.get_by_role("link", name="Compare").click()
    expect(owner.get_by_label("Link or id")).to_be_visible()
    _expect_inert(owner.get_by_role("main"))
    other = record(project, *_hostile_steps(504, f"Other {HOSTILE}"))
    owner.goto(f"{path}/compare?with={other.rsplit('/', 1)[1]}")
    _expect_inert(owner.get_by_role("region", name="Selected pair"))
    assert "planted" not in " ".join([*requested, owner.title()])
