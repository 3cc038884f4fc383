import json

from playwright.sync_api import expect

from tests.browser.screens import button, heading, open_tab, panel, record, section, steps
from tests.support.spans import chat, key_values, span, tool

HTML = "<img class=planted src=/planted onerror=alert(1)><script>alert(2)</script>"
HOSTILE = f"{HTML}![x](/planted)"
ONE_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


def _prompt(*parts, text=HOSTILE):
    return {"gen_ai.input.messages": json.dumps([{"role": "user", "name": text, "parts": parts}])}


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
