"""The manual's links lead somewhere, and so do the paths of its pages that the source mentions."""

import re
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def parse(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors_in(page):
    """The anchors that GitHub makes from the page's headings."""
    tokens = parse(page)
    headings = [tokens[place + 1].content for place, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_in(page):
    """The file and the anchor of each link or picture that stays within the repository."""
    for block in parse(page):
        for token in block.children or ():
            if token.type in ("link_open", "image"):
                address = urlsplit(token.attrs.get("href") or token.attrs["src"])
                if not address.scheme:
                    target = page.parent / address.path if address.path else page
                    yield target.resolve(), address.fragment


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_anchors_resolve(page):
    for target, anchor in links_in(page):
        assert target.exists()
        if anchor:
            assert anchor in anchors_in(target), target


def test_every_page_and_picture_is_linked_from_another_page():
    linked = {target for page in PAGES for target, _ in links_in(page) if target != page}
    files = {path for path in (ROOT / "docs").rglob("*") if path.suffix in (".md", ".png")}
    assert files - linked == set()


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="only git knows which files are source")
def test_the_pages_that_the_source_mentions_exist():
    command = ["git", "grep", "-I", "--only-matching", "-h", "--extended-regexp", r"docs/[a-z/-]+\.md"]
    mentioned = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout.split()
    assert {path for path in mentioned if not (ROOT / path).exists()} == set()
