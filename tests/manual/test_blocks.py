"""No fenced block goes unchecked."""

import re
from pathlib import Path

from tests.manual.pages import PAGES
from tests.support.programs import ROOT


def source_of(folder):
    return "".join(path.read_text(encoding="utf-8") for path in folder.glob("*.py"))


def test_a_block_is_run_here_unless_it_says_otherwise():
    """The fixture `reader` fails a test that leaves a block of its page out."""
    followed = set(re.findall(r'^@follows\("(.+?)"\)', source_of(Path(__file__).parent), re.MULTILINE))
    left_out = [block.place for name, page in PAGES.items() if name not in followed for block in page.blocks_to_run]

    assert left_out == [], "Run these in a test, or mark them: see docs/contributing.md."


def test_a_test_that_is_said_to_run_a_block_reads_its_page():
    claims = {(ROOT / block.run_by, name) for name, page in PAGES.items() for block in page.blocks if block.run_by}

    assert claims
    assert [(test, name) for test, name in claims if not test.is_file()] == []
    assert [(test, name) for test, name in claims if name.removeprefix("docs/") not in source_of(test.parent)] == []
