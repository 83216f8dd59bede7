"""Sparrow and Starling XML, which Adobe Animate, HaxeFlixel and Kenney's packs also use."""

from pathlib import Path
from xml.parsers import expat

from core.base.errors import Refusal
from core.base.geometry import ORIGIN, Point, Rect, Size
from core.base.limits import check_frame_count
from core.formats.atlas.descriptor import Descriptor, Entry, Page, content_of, duration_of, whole_number
from core.formats.imported import Region
from core.formats.tags import stem_and_number


def parse(path: Path) -> Descriptor:
    descriptor, parser = Descriptor(), expat.ParserCreate()

    def start(tag: str, attributes: dict[str, str]) -> None:
        fields = {name.lower(): value for name, value in attributes.items()}
        if tag.lower() == "textureatlas":
            descriptor.pages.append(Page(path, fields.get("imagepath", "")))
        elif tag.lower() == "subtexture" and descriptor.pages:
            descriptor.entries.append(_entry(fields, len(descriptor.pages) - 1, parser.CurrentLineNumber))
            check_frame_count(len(descriptor.entries))

    def refuse_entity(*_: object) -> None:
        raise Refusal("it declares XML entities, which no atlas needs")

    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse_entity
    try:
        parser.Parse(content_of(path, b"<"), True)
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two, for an encoding that expat lacks
        raise Refusal(f"this is not well-formed XML ({error})") from error
    if not descriptor.entries:
        raise Refusal("this is not a Sparrow atlas: it has no <TextureAtlas> with a <SubTexture> in it")
    _share_pivots(descriptor.entries)
    return descriptor


def _entry(fields: dict[str, str], page: int, line: int) -> Entry:
    def number(name: str, default: int | None = None) -> int:
        text = fields.get(name.lower(), "").strip()
        if not text and default is None:
            raise Refusal(f"line {line}: the SubTexture has no {name}")
        return whole_number(text, f"line {line}: {name}") if text else default or 0

    def flag(name: str) -> bool:
        return fields.get(name.lower(), "").strip().lower() in ("true", "1")

    rect, turned = Rect(number("x"), number("y"), number("width"), number("height")), flag("rotated")
    size, at = (
        Size(number("frameWidth", 0), number("frameHeight", 0)),
        Point(-number("frameX", 0), -number("frameY", 0)),
    )
    if min(size) <= 0:
        size, at = Size(rect.h, rect.w) if turned else rect.size, ORIGIN
    pivot = Point(number("pivotX", 0), number("pivotY", 0)) if fields.keys() & {"pivotx", "pivoty"} else None
    region = Region(page, rect, size, at, int(turned))
    return Entry(
        fields.get("name", ""), region, pivot, duration_of(number("duration", 0)), flag("flipX"), flag("flipY")
    )


def _share_pivots(entries: list[Entry]) -> None:
    """Adobe Animate gives a pivot to only the first frame of each animation."""
    pivots: dict[str, Point] = {}
    for index, entry in enumerate(entries):
        stem, _ = stem_and_number(entry.name)
        if entry.pivot:
            pivots[stem] = entry.pivot
        elif stem in pivots:
            entries[index] = entry._replace(pivot=pivots[stem])
