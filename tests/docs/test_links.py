"""Every link, anchor and picture of the manual and the README leads somewhere."""

import re
from urllib.parse import unquote

import pytest

import resources
from widgets.manual.pages import INDEX, contents, read_page

PAGES = sorted(path.name for path in resources.MANUAL.glob("*.md"))
README, CHANGELOG = "../README.md", "../CHANGELOG.md"


def targets(page):
    found = re.findall(r'(?:href|src)="([^"]*)"', read_page(page).html)
    return [unquote(target) for target in found if not target.startswith("https://")]


@pytest.mark.parametrize("page", [*PAGES, README, CHANGELOG])
def test_links_lead_somewhere(page):
    broken = []
    for target in targets(page):
        name, _, anchor = target.partition("#")
        path = ((resources.MANUAL / page).parent / name if name else resources.MANUAL / page).resolve()
        shipped = path.is_relative_to(resources.MANUAL.resolve()) and path.suffix in (".md", ".png", ".gif")
        anchors = [section.anchor for section in read_page(str(path)).sections] if anchor and path.is_file() else []
        if not path.exists() or not (shipped or page in (README, CHANGELOG)) or (anchor and anchor not in anchors):
            broken.append(target)
    assert broken == []


def test_anchors_are_those_that_github_makes():
    assert {"godot-4", "löve", "what-was-tested"} <= {section.anchor for section in read_page("engines.md").sections}


def test_the_contents_list_every_page():
    assert sorted([INDEX, *(name for pages in contents().values() for name in pages)]) == PAGES


def test_every_picture_is_shown_and_they_stay_small():
    pictures = list((resources.MANUAL / "pictures").iterdir())
    shown = {target.rpartition("/")[2] for page in [*PAGES, README] for target in targets(page)}
    assert [picture.name for picture in pictures if picture.name not in shown] == []
    assert sum(picture.stat().st_size for picture in pictures) < 3 * 2**20
