"""Time the replay in Chromium, against a throwaway Playhead. All times are in milliseconds.

python -m bench.replay [--embedded | --beside EVENTS [--keep FOLDER]] [--repeats N] [--json]
"""

import argparse
import json
import statistics
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, BrowserContext, Page, StorageState, sync_playwright

from bench import workload
from bench.ingest import running
from bench.loading import loaded
from bench.measures import machine
from bench.recordings import Recording, many_small_steps, record
from playhead_server.web.bundle import missing_web_app
from tests.browser.screens import button, submit_login
from tests.support.client import Project
from tests.support.programs import need_chromium
from tests.support.stack import Stack

STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text()
# Never neighbours, since the next step's payload is fetched ahead. Odd steps are model calls, and even ones tools.
STEPS = [400, 3, 401, 50, 399, 2, 201, 403, 100, 301, 350, 151, 397, 250, 51, 391]
MODEL_CALLS = [401, 51, 399, 201, 403, 101, 301, 395]
DRAG_MOVES = 300
# A reader looks before moving on. Nothing else is waited for, so background requests compete as they would.
LOOK_MS = 300
# Chromium is busy with a new tab for a while, which on few cores would be counted against the page.
NEW_TAB_MS = 1000


@dataclass(frozen=True)
class Reader:
    browser: Browser
    url: str
    login: StorageState | None = None

    def with_empty_cache(self) -> BrowserContext:
        return self.browser.new_context(
            base_url=self.url, storage_state=self.login, viewport={"width": 1366, "height": 768}
        )

    def logged_in(self, email: str) -> "Reader":
        with self.with_empty_cache() as context:
            page = context.new_page()
            page.goto("/login")
            submit_login(page, email)
            button(page, "Account and theme").wait_for()
            return Reader(self.browser, self.url, context.storage_state())


def elapsed(page: Page) -> float:
    if (ms := page.evaluate("stopwatch.result")) is None:
        raise SystemExit(f"The step's payload did not appear at {page.url}.")
    return float(ms)


def open_replay(context: BrowserContext, recording: Recording) -> tuple[Page, float]:
    """From the start of navigation until the first step's payload is painted."""
    page = context.new_page()
    page.add_init_script(f"{STOPWATCH}\nstopwatch.untilPainted({json.dumps(recording.words(1))});")
    page.wait_for_timeout(NEW_TAB_MS)
    page.goto(recording.path, wait_until="commit")
    return page, elapsed(page)


def show_step(page: Page, number: int, words: str) -> float:
    """From the key press until the step's payload is painted."""
    page.wait_for_timeout(LOOK_MS)
    page.keyboard.press("g")
    page.get_by_label("Step number").fill(str(number))
    page.evaluate("words => stopwatch.untilPainted(words)", words)
    page.keyboard.press("Enter")
    return elapsed(page)


def summary(times: list[float]) -> dict[str, int]:
    return {"median": round(statistics.median(times)), "slowest": round(max(times))}


def time_opening(reader: Reader, recording: Recording, repeats: int) -> dict[str, Any]:
    times: dict[str, list[float]] = {"cold": [], "warm": []}
    for _ in range(repeats):
        with reader.with_empty_cache() as context:
            for taken in times.values():
                page, ms = open_replay(context, recording)
                taken.append(ms)
                page.wait_for_load_state("networkidle")
                page.close()
    return {f"open, {cache} cache": summary(taken) for cache, taken in times.items()}


def time_steps(reader: Reader, recording: Recording) -> dict[str, Any]:
    with reader.with_empty_cache() as context:
        page, _ = open_replay(context, recording)
        steps = [show_step(page, number, recording.words(number)) for number in STEPS]
        page.get_by_role("tab", name="Context").click()
        # What is new in a model call's context is the result of the tool before it.
        contexts = [show_step(page, number, recording.words(number - 1)) for number in MODEL_CALLS]
    return {"show a step": summary(steps) | {"step 400": round(steps[0])}, "show a context": summary(contexts)}


def time_scrubbing(reader: Reader, recording: Recording) -> dict[str, Any]:
    with reader.with_empty_cache() as context:
        page, _ = open_replay(context, recording)
        page.wait_for_load_state("networkidle")
        scrubber = page.get_by_role("slider", name="Playhead")
        box = scrubber.bounding_box()
        assert box
        y = box["y"] + box["height"] * 0.6
        page.mouse.move(box["x"] + 1, y)
        page.mouse.down()
        stop = page.evaluate_handle("() => stopwatch.watchFrames()")
        page.mouse.move(box["x"] + box["width"], y, steps=DRAG_MOVES)
        seen = stop.evaluate("stop => stop()")
        if scrubber.get_attribute("aria-valuenow") != str(len(recording.spans)):
            raise SystemExit("Dragging to the end of the scrubber did not reach the last step.")
    frames = summary(seen["frames"]) | {"95th percentile": round(statistics.quantiles(seen["frames"], n=20)[-1])}
    return {"a frame while scrubbing": frames, "most elements on the page": seen["elements"]}


def measure(stack: Stack, project: Project, repeats: int) -> dict[str, Any]:
    # A kept database has the last run's conversations, which this seed does not repeat.
    seed, start_ns = project.stats()["events"] + 1, time.time_ns()
    with sync_playwright() as playwright:
        long_run = record(project, workload.long_run(400, seed, start_ns).spans)
        small = record(project, many_small_steps(10_000, seed, start_ns))
        browser = playwright.chromium.launch(executable_path=need_chromium())
        reader = Reader(browser, stack.url).logged_in(project.email)
        results: dict[str, Any] = {
            "database": f"{'PostgreSQL' if stack.postgres else 'SQLite'}, {project.stats()['events']:,} events",
            "machine": f"{machine()}, Chromium {browser.version}",
        }
        for tier in ("hot", "sealed"):
            if tier == "sealed":
                stack.run("admin", "maintain", PLAYHEAD_SEAL_AFTER_SECONDS="0", timeout=None)
            groups = {
                "400 steps": time_opening(reader, long_run, repeats) | time_steps(reader, long_run),
                "10,000 steps": time_opening(reader, small, repeats) | time_scrubbing(reader, small),
            }
            results |= {f"{size}, {tier}: {name}": groups[size][name] for size in groups for name in groups[size]}
    return results


def in_words(value: Any) -> str:
    return ", ".join(f"{name} {ms}" for name, ms in value.items()) if isinstance(value, dict) else str(value)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--embedded", action="store_true", help="SQLite, instead of PostgreSQL with Celery")
    where.add_argument("--beside", type=int, metavar="EVENTS", help="in a project that has this many already")
    parser.add_argument("--keep", type=Path, help="as for bench.growth")
    parser.add_argument("--repeats", type=int, default=5, help="how often each conversation is opened")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if missing := missing_web_app():
        raise SystemExit(missing)
    with ExitStack() as cleanup:
        if arguments.beside:
            stack, project, *_ = cleanup.enter_context(loaded(arguments.beside, arguments.keep))
        else:
            stack = cleanup.enter_context(running(arguments.embedded))
            project = stack.project()
        results = measure(stack, project, max(1, arguments.repeats))
    lines = (f"{name:52}{in_words(value)}" for name, value in results.items())
    print(json.dumps(results) if arguments.json else "\n".join(lines))


if __name__ == "__main__":
    main()
