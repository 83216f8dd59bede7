"""The manual's Markdown pages as HTML, its table of contents, and the search through it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

import resources

INDEX = "index.md"
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_SPELLINGS = {"color": "colour", "gray": "grey", "center": "centre"}
_HEADING_WEIGHT, _MOST_COUNTED = 10, 5


@dataclass(frozen=True)
class Section:
    page: str  # its file's name
    page_title: str
    heading: str
    anchor: str
    text: str

    @property
    def link(self) -> str:
        return f"{self.page}#{self.anchor}"


@dataclass(frozen=True)
class Page:
    html: str
    sections: tuple[Section, ...]


@cache
def read_page(name: str) -> Page:
    tokens = _parse(name)
    starts = [at for at, token in enumerate(tokens) if token.type == "heading_open"]
    sections: list[Section] = []
    for start, end in pairwise([*starts, len(tokens)]):
        heading = _text_of(tokens[start + 1])
        anchor = _anchor_of(heading, [section.anchor for section in sections])
        text = " ".join(filter(None, map(_text_of, tokens[start + 2 : end])))
        sections.append(Section(name, sections[0].heading if sections else heading, heading, anchor, text))
        tokens[start].attrSet("id", anchor)
    for token, following in pairwise(tokens):
        if token.type == "paragraph_open" and following.content.startswith("!["):
            token.attrSet("class", "picture")
        elif following.type == "fence":
            following.content = following.content.rstrip("\n")  # Qt would show an empty last line
    return Page(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}), tuple(sections))


@cache
def contents() -> dict[str, dict[str, str]]:
    """For each heading of the index that lists pages, their titles by file name. A page belongs to the last."""
    listed: dict[str, tuple[str, str]] = {}
    heading = ""
    for before, token in pairwise(_parse(INDEX)):
        if before.type == "heading_open":
            heading = _text_of(token)
        elif before.type == "td_open" and token.children and token.children[0].type == "link_open":
            name = str(token.children[0].attrs["href"])
            listed.pop(name, None)
            listed[name] = heading, _text_of(token)
    parts: dict[str, dict[str, str]] = {}
    for name, (heading, title) in listed.items():
        parts.setdefault(heading, {})[name] = title
    return parts


def search_words(query: str) -> list[str]:
    """In lower case, and spelt as the manual spells them."""
    return re.sub("|".join(_SPELLINGS), lambda found: _SPELLINGS[found[0]], query.lower()).split()


def search(words: Sequence[str]) -> list[Section]:
    """The sections that have all the words. Those with them in the heading come first."""

    def score(section: Section) -> int:
        heading, text = section.heading.lower(), section.text.lower()
        return sum(_HEADING_WEIGHT * (word in heading) + min(text.count(word), _MOST_COUNTED) for word in words)

    def has_all(section: Section) -> bool:
        whole = f"{section.heading} {section.text}".lower()
        return any(word in whole for word in words) and all(
            word in whole or word in section.page_title.lower() for word in words
        )

    return sorted(filter(has_all, _all_sections()), key=score, reverse=True)


def _all_sections() -> Iterator[Section]:
    for pages in contents().values():
        for name in pages:
            yield from read_page(name).sections


def _parse(name: str) -> list[Token]:
    return _MARKDOWN.parse((resources.MANUAL / name).read_text(encoding="utf-8"))


def _text_of(token: Token) -> str:
    if token.children is None:
        return " " if token.type == "softbreak" else token.content
    return "".join(_text_of(child) for child in token.children if child.type != "image")


def _anchor_of(heading: str, taken: Sequence[str]) -> str:
    """As GitHub makes it, so that a link works in both places."""
    anchor = plain = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
    repeats = 0
    while anchor in taken:
        anchor = f"{plain}-{(repeats := repeats + 1)}"
    return anchor
