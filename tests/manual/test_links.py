import re
import subprocess
from urllib.parse import urlsplit

from tests.manual.pages import PAGES
from tests.support.programs import ROOT

BY_PATH = {page.path: page for page in PAGES.values()}


def relative_links(page):
    """Each as the file that it leads to, and its anchor."""
    links = [link for link in map(urlsplit, page.links) if not link.scheme]
    return [((page.path.parent / link.path).resolve() if link.path else page.path, link.fragment) for link in links]


def resolves(path, anchor):
    return path.exists() and (not anchor or (path in BY_PATH and anchor in BY_PATH[path].anchors))


def test_every_relative_link_and_anchor_resolves():
    links = [(page.name, *link) for page in PAGES.values() for link in relative_links(page)]

    assert len(links) > 100
    assert [f"{name} -> {path}#{anchor}" for name, path, anchor in links if not resolves(path, anchor)] == []


def test_every_page_that_the_code_names_exists():
    """In comments, error messages, the web app, the chart and the files for deployment."""
    folders = [
        "backend",
        "bench",
        "deploy",
        "examples",
        "frontend/src",
        "helm",
        "sdk",
        "docker-compose.yml",
        "Makefile",
    ]
    search = ["grep", "-rIoE", "--exclude-dir=built", r"\bdocs/[A-Za-z0-9/_-]+\.md(#[a-z0-9-]+)?", *folders]
    found = subprocess.run(search, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    named = re.findall(r"(.+):([^#\n]+)#?(.*)", found)

    assert "helm/playhead/values.yaml" in {file for file, _, _ in named}
    assert [(file, page) for file, page, anchor in named if not resolves(ROOT / page, anchor)] == []


def test_every_page_is_linked_from_the_readme_or_from_its_topics_first_page():
    def is_linked(page):
        starts = [PAGES["README.md"], BY_PATH.get(page.path.with_name("README.md"))]
        return any(
            path == page.path for start in starts if start not in (None, page) for path, _ in relative_links(start)
        )

    assert [name for name, page in PAGES.items() if name.startswith("docs/") and not is_linked(page)] == []
