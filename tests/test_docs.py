"""The manual leads only to pages, headings and files that exist."""

import re

import pytest
from django.utils.text import slugify

from tests.harness.servers import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not anchor or not target.exists():
        return target.exists()
    return anchor in map(slugify, re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE))


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_its_links_and_the_source_files_that_it_names_exist(page):
    text = page.read_text()
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", text)
    files = re.findall(r"`((?:games|speedsite|static|tests|bench|deploy)/[\w./-]+\.(?:py|js|css))`", text)
    assert [link for link in links if not leads_somewhere(page, link)] == []
    assert [file for file in files if not (ROOT / file).exists()] == []
