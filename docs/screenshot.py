"""Makes the README's screenshots from a real `playhead serve --demo`. Run it with `make screenshot`."""

import re
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from tests.browser.screens import open_tab, rows, section, show
from tests.support.processes import wait_for
from tests.support.programs import need_chromium
from tests.support.stack import Stack

IMAGES = Path(__file__).with_name("images")
EVEN_TEXT = ["--disable-lcd-text", "--font-render-hinting=none"]


def open_wrong_answer(page: Page) -> None:
    rows(page).filter(has_text="demo-wrong-answer").click()
    show(page, "Chat").get_by_text("Sale items are final").click()
    open_tab(page, "Context")
    expect(section(page, "Text sent")).to_be_visible(timeout=20_000)
    expect(section(page, "Findings about this step")).to_be_visible(timeout=20_000)
    page.mouse.move(0, 0)


def main() -> None:
    with tempfile.TemporaryDirectory() as home, Stack(Path(home)) as site, sync_playwright() as playwright:
        site.start("--demo")
        link = wait_for(lambda: re.search(r"http://\S+/login/link/\w+", site.log.read_text()), "the login link")
        browser = playwright.chromium.launch(executable_path=need_chromium(), args=EVEN_TEXT)
        page = browser.new_page(viewport={"width": 1440, "height": 860}, locale="en-US", timezone_id="UTC")
        page.goto(link[0])
        open_wrong_answer(page)
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            image = IMAGES / f"replay-{scheme}.png"
            page.screenshot(path=image, animations="disabled")
            print(image)


if __name__ == "__main__":
    main()
