"""The manual's links lead somewhere, and the tests that it names exist."""

import re
from pathlib import Path

import pytest

from server import REPOSITORY

LINK = re.compile(r"\[([^\]]+)\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)")
PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.+)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading(page: Path) -> None:
    targets = [(page.parent / path if path else page, anchor) for _, path, anchor in LINK.findall(page.read_text())]
    assert [it for it in targets if not it[0].exists() or it[1] and it[1] not in anchors_of(it[0])] == []


def test_each_test_that_the_list_of_features_names_exists() -> None:
    page = REPOSITORY / "docs/features.md"
    named = LINK.findall(page.read_text())
    assert named and [name for name, path, _ in named if name not in (page.parent / path).read_text()] == []
