import json

from playwright.sync_api import expect

from tests.browser.screens import button, heading, list_path, open_tab, panel, record, rows, section, steps
from tests.support.spans import agent, chat, key_values, span, tool

HTML = "<img class=planted src=/planted onerror=alert(1)><script>alert(2)</script>"
HOSTILE = f"{HTML}![x](/planted)"
STEERING = "\x1b[2J\x1b]0;title\x07\u202egnp.exe"
ONE_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


def _prompt(*parts, text=HOSTILE):
    return {"gen_ai.input.messages": json.dumps([{"role": "user", "name": text, "parts": parts}])}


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
    exception = key_values({f"exception.{field}": text for field in ("type", "message", "stacktrace")})
    events = [{"name": "exception", "attributes": exception}, {"name": text}]
    document = {"id": text, "content": text, "metadata": fields}
    return [
        agent(1, text, text, question=text, name=text, trace=trace),
        chat(2, prompt="", answer=text, model=text, name=text, more=_prompt(*parts, text=text), **placed),
        tool(3, text, json.dumps(fields), text, error=text, events=events, **placed),
        step(4, "query.execute", {"query": text, **fields}, {"documents": [document]}),
        step(5, "memory.read", {"query": text}, {"results": [{"key": text, "content": text}]}),
        step(6, "memory.write", {"key": text, "content": text, "previous": text}, None),
        step(7, "memory.delete", {"key": text, "reason": text}, None),
        step(8, "policy.check", fields, {"allowed": False, "reason": text}),
        step(9, "decision", {"options": [text]}, {"choice": text, "reasoning": text}),
    ]


def test_html_in_every_field_stays_text(owner, project):
    spans = _hostile_steps(500, HOSTILE)
    record(project, *spans, resource={"service.name": HOSTILE}, scope=HOSTILE)
    requested = []
    owner.on("request", lambda request: requested.append(request.url))
    markup = owner.locator(".planted, body script, main img")

    owner.goto(f"{list_path(project)}?trace_id={500:032x}")
    expect(rows(owner).get_by_text(HOSTILE, exact=True)).to_have_count(3)
    expect(markup).to_have_count(0)
    rows(owner).click()

    for view in ("Overview", "Attributes", "JSON"):
        open_tab(owner, view)
        for at in range(len(spans)):
            steps(owner).nth(at).click()
            expect(panel(owner).get_by_role("tabpanel")).to_contain_text(HTML)
            expect(markup).to_have_count(0)
    steps(owner, "Model call").click()
    open_tab(owner, "Context")
    expect(section(owner, "Text sent")).to_contain_text(HOSTILE)
    expect(markup).to_have_count(0)
    assert "planted" not in " ".join([*requested, owner.title()])


def test_terminal_escapes_and_bidi_controls_are_named_in_every_field(owner, project):
    spans = _hostile_steps(504, STEERING)
    owner.goto(record(project, *spans, resource={"service.name": STEERING}, scope=STEERING))

    def expect_named():
        expect(panel(owner).get_by_role("tabpanel")).to_contain_text("U+202E")
        assert not set(panel(owner).text_content()) & set("\x1b\x07\u202e")

    for at in range(len(spans)):
        steps(owner).nth(at).click()
        expect_named()
    steps(owner, "Model call").click()
    for view in ("Context", "Attributes", "JSON"):
        open_tab(owner, view)
        expect_named()


def test_markdown_fetches_no_image_and_links_only_to_the_web(owner, site, project):
    answer = (
        f"**Look** ![a tent]({site.url}/tent.png) [run](javascript:alert(1)) [out](/logout) <b>bold</b> <!-- aside -->"
    )
    requested = []
    owner.on("request", lambda request: requested.append(request.url))
    owner.goto(record(project, chat(1, prompt="Hello", answer=answer, trace=505)))

    expect(section(owner, "Output")).to_contain_text(f"Image, not fetched: a tent {site.url}/tent.png")
    expect(section(owner, "Output")).to_contain_text(
        "run (javascript:alert(1)) out (/logout) <b>bold</b> <!-- aside -->"
    )
    expect(section(owner, "Output").locator("a, img, b")).to_have_count(0)
    assert f"{site.url}/tent.png" not in requested


def test_only_inline_bitmaps_are_drawn_and_no_address_is_fetched(owner, site, project):
    parts = [
        {"type": "blob", "modality": "image", "mime_type": "image/png", "content": ONE_PIXEL},
        {"type": "blob", "modality": "image", "mime_type": "image/svg+xml", "content": "PHN2Zy8+"},
        {"type": "uri", "modality": "image", "uri": f"{site.url}/remote.png"},
    ]
    requested = []
    owner.on("request", lambda request: requested.append(request.url))
    owner.goto(record(project, chat(1, trace=501, more=_prompt(*parts))))

    expect(section(owner, "Input").locator("img")).to_have_js_property("naturalWidth", 1)
    expect(section(owner, "Input")).to_contain_text("Inline image, not displayed")
    expect(section(owner, "Input")).to_contain_text(f"{site.url}/remote.png")
    expect(section(owner, "Input").get_by_role("link")).to_have_text(["See sources and changes"])
    assert f"{site.url}/remote.png" not in requested


def test_big_integers_keep_every_digit_on_screen_and_when_copied(owner, project):
    arguments = {"order": 9007199254740993, "huge": -(10**30) - 1}
    call = tool(1, arguments=json.dumps(arguments), trace=502)
    call.attributes.extend(key_values({"row.id": 2**63 - 1}))
    owner.context.grant_permissions(["clipboard-read", "clipboard-write"])
    owner.goto(record(project, call))

    expect(section(owner, "Arguments").get_by_role("definition")).to_have_text(list(map(str, arguments.values())))
    button(owner, "Copy arguments").click()
    expect(button(owner, "Copy arguments")).to_have_text("Copied")
    assert json.loads(owner.evaluate("navigator.clipboard.readText()")) == arguments
    open_tab(owner, "Attributes")
    expect(section(owner, "Attributes")).to_contain_text(str(2**63 - 1))


def test_a_payload_of_an_unexpected_shape_is_still_shown(owner, project):
    kinds = ["query.execute", "memory.read", "memory.write", "memory.delete", "policy.check", "decision", "embedding"]
    odd = {"playhead.input": '["odd input"]', "playhead.output": '{"surprise": "odd output"}'}
    spans = [span(at, kind, {"playhead.kind": kind, **odd}, trace=503, at=at) for at, kind in enumerate(kinds, 1)]
    owner.goto(record(project, *spans))

    for kind in kinds:
        steps(owner, kind).click()
        expect(heading(panel(owner), kind)).to_be_visible()
        expect(panel(owner)).to_contain_text("odd input")
        expect(panel(owner)).to_contain_text("odd output")
