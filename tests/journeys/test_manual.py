"""Reading the manual from Help, and what the manual says of the window."""

import re

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import resources
from tests.journeys.artist import LEFT, NO_KEYS, pixels_of
from widgets.manual.pages import INDEX
from widgets.manual.window import ManualWindow


@pytest.fixture
def manual(artist):
    artist.keys("F1")
    (manual,) = [each for each in QApplication.topLevelWidgets() if isinstance(each, ManualWindow) and each.isVisible()]
    artist.wait(manual.isActiveWindow)
    return manual


def click_link(page, text):
    cursor = page.document().find(text)
    while not cursor.charFormat().anchorHref():
        assert not cursor.isNull(), f"no link says {text!r}"
        cursor = page.document().find(text, cursor)
    cursor.setPosition(cursor.selectionStart() + 1)
    page.setTextCursor(cursor)
    page.verticalScrollBar().setValue(page.verticalScrollBar().value() + page.cursorRect(cursor).top() - 100)
    QApplication.processEvents()
    QTest.mouseClick(page.viewport(), LEFT, NO_KEYS, page.cursorRect(cursor).center())


def top_line(page):
    return page.cursorForPosition(QPoint(40, 8)).block().text()


def test_links_anchors_back_and_forward(artist, manual):
    page = manual.page
    assert not artist.find("Back", manual).isEnabled()
    click_link(page, "Game engines")
    assert artist.find("Topics", manual).currentItem().text().strip() == "Game engines"
    click_link(page, "LÖVE")
    assert top_line(page) == "LÖVE"
    click_link(page, "Copies at other scales")
    assert page.source().fileName() == "export.md" and top_line(page) == "Scale"
    artist.click("Back", manual)
    assert page.toPlainText().startswith("Game engines") and page.verticalScrollBar().value() > 0
    artist.click("Forward", manual)
    assert page.source().fileName() == "export.md" and "**" not in page.toPlainText()
    artist.click("Contents", manual)
    assert page.source().fileName() == INDEX


def test_a_link_to_the_web_goes_to_the_browser(manual, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", (opened := []).append)
    manual.page.open("templates.md")
    click_link(manual.page, "Jinja")
    assert [url.scheme() for url in opened] == ["https"] and manual.page.source().fileName() == "templates.md"


def test_search_opens_the_section_and_marks_the_words(artist, manual):
    topics, search = artist.find("Topics", manual), artist.find("Search the manual", manual)
    listed, tool = topics.count(), artist.viewer.tool
    artist.type_into(search, "Color SPACE")
    assert top_line(manual.page) == "Colour space" and artist.viewer.tool is tool
    assert {mark.cursor.selectedText().lower() for mark in manual.page.extraSelections()} == {"colour", "space"}
    artist.type_into(search, "<b>(zzz")
    assert [topics.item(at).text() for at in range(topics.count())] == ["Nothing found"]
    QTest.keyClick(search, Qt.Key.Key_Escape)
    assert topics.count() == listed and manual.isVisible() and not manual.page.extraSelections()
    QTest.keyClick(search, Qt.Key.Key_Escape)
    assert not manual.isVisible()


def test_pictures_fit_a_narrow_window(artist, manual):
    manual.page.open("first-sheet.md")
    manual.resize(700, 500)
    artist.wait(lambda: manual.page.horizontalScrollBar().maximum() == 0 and manual.page.width() < 500)
    assert len({tuple(pixel) for pixel in pixels_of(manual.page)[::4, ::4].reshape(-1, 3)}) > 500


def test_every_menu_path_in_the_manual_is_in_the_window(artist):
    paths = {"Help > Add to the Applications Menu", "Help > Open .loom Files with Spriteloom"}  # each on one system
    for entry in artist.window.ui_actions.entries.values():
        parts = [*entry.menu.split("/"), entry.title]
        paths |= {" > ".join(parts[:length]) for length in range(2, len(parts) + 1)}
    named = {
        (page.name, " ".join(path.split()).removesuffix("…"))
        for page in [*resources.MANUAL.glob("*.md"), resources.MANUAL.parent / "README.md"]
        for path in re.findall(r"\*\*([^*]+\s>\s[^*]+)\*\*", page.read_text(encoding="utf-8"))
        if path.split()[0] in artist.window.menus
    }
    assert len(named) > 20
    assert sorted((page, path) for page, path in named if path not in paths) == []
