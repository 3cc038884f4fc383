"""The manual's pages, parsed: their fenced blocks, links and anchors."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

from tests.support.programs import ROOT

_MARKDOWN = MarkdownIt("commonmark").enable("table")


class Block(NamedTuple):
    place: str
    language: str
    code: str
    run_by: str | None
    """From `<!-- run by: tests/FILE -->` on the line before it."""
    not_run: str | None
    """From `<!-- not run: REASON -->` on the line before it."""


class Page:
    def __init__(self, path):
        self.path, self.name = path, path.relative_to(ROOT).as_posix()
        self.text = path.read_text(encoding="utf-8")

    @cached_property
    def _tokens(self):
        return _MARKDOWN.parse(self.text)

    @property
    def _inline(self):
        return [child for token in self._tokens for child in token.children or ()]

    @property
    def blocks(self):
        return [self._block(token, before) for before, token in pairwise(self._tokens) if token.type == "fence"]

    def _block(self, fence, before):
        said = dict(
            re.findall(r"<!-- (run by|not run): (.+) -->", before.content if before.type == "html_block" else "")
        )
        place = f"{self.name}:{fence.map[0] + 1}"
        return Block(place, fence.info, fence.content, said.get("run by"), said.get("not run"))

    @property
    def blocks_to_run(self):
        return [block for block in self.blocks if not (block.run_by or block.not_run)]

    @property
    def code_spans(self):
        return [token.content for token in self._inline if token.type == "code_inline"]

    @property
    def links(self):
        written = [token.attrs[name] for token in self._inline for name in ("href", "src") if name in token.attrs]
        markup = "".join(token.content for token in self._tokens if token.type == "html_block")
        return written + re.findall(r'\b(?:href|src|srcset)="(.*?)"', markup)

    @property
    def anchors(self):
        """As GitHub makes them from headings."""
        seen, anchors = Counter(), set()
        for opening, heading in pairwise(self._tokens):
            if opening.type == "heading_open":
                words = "".join(child.content for child in heading.children)
                slug = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
                anchors.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
                seen[slug] += 1
        return anchors


_PATHS = [ROOT / "README.md", ROOT / "examples/README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PAGES = {page.name: page for page in map(Page, _PATHS)}
