"""Atlases: a text descriptor, and the pictures that it cuts into frames."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name

from core.base.errors import FileError, UserError, file_errors
from core.base.file_lookup import files_named
from core.base.geometry import Point, Rect, Size
from core.base.limits import MAX_SIDE, check_area, check_frame_count
from core.base.progress import Progress
from core.imaging.colour_space import ColourSpace, shared_colour_space
from core.importers import images
from core.importers.atlas.descriptor import AtlasEntry, Descriptor
from core.importers.atlas.pages import find_page
from core.importers.imported import Imported, PageRegion
from core.importers.page_regions import document_on_page, gather_frames, page_is_the_sheet
from core.importers.registry import READABLE
from core.importers.tags import (
    animations_by_name,
    check_items,
    stem_and_number,
    steps_left_out,
    tagged_animations,
    uniquely_named,
    with_slices,
)
from core.model.animation import Animation, Frame, Step
from core.model.sheet import Sheet

PARSERS = {suffix: format.parser for format in READABLE if format.parser for suffix in format.suffixes}
_MOST_PAGES = 10_000


def read(path: Path, progress: Progress) -> Imported:
    with file_errors(path):
        descriptor = describe(path)
        paths, pages, space, notes = _read_pages(path, descriptor, progress)
        regions, frames = zip(*_regions_and_frames(descriptor.entries), strict=True)
        notes += _overhang_notes(descriptor, paths, pages)
        animations = _animations(descriptor, path.stem)
        sliced = with_slices(frames, descriptor.slices)
        if upright := page_is_the_sheet(regions):
            document = document_on_page(pages[0], sliced, animations)
        else:
            document = gather_frames(pages, regions, sliced, animations, progress)
    notes += descriptor.notes
    document = document.but(colour_space=space)
    return Imported(document, tuple(notes), (path, *descriptor.others, *paths), paths, () if upright else regions)


def describe(path: Path) -> Descriptor:
    """Reads the descriptor alone. It has at least one frame."""
    descriptor: Descriptor = resolve_name(f"{__package__}.{PARSERS[path.suffix.lower()]}")(path)
    if not descriptor.entries:
        raise UserError("this atlas lists no frames")
    check_frame_count(len(descriptor.entries))
    if len(descriptor.pages) > _MOST_PAGES:
        raise UserError(f"{len(descriptor.pages):,} pages are past the limit of {_MOST_PAGES:,}")
    return descriptor


def find_descriptor(picture: Path) -> Path | None:
    """An atlas descriptor in the same folder that uses this picture and has its name, less any page number."""
    stems = dict.fromkeys((picture.stem, picture.name, picture.stem.rstrip("0123456789").rstrip("-_ ")))
    with suppress(OSError):
        for path in files_named(picture.parent, (stem + suffix for stem in stems for suffix in PARSERS)):
            with suppress(UserError, OSError):
                pages = enumerate(describe(path).pages)
                if any(find_page(page, only=number == 0).samefile(picture) for number, page in pages):
                    return path
    return None


def _read_pages(
    path: Path, descriptor: Descriptor, progress: Progress
) -> tuple[tuple[Path, ...], list[Sheet], ColourSpace, list[str]]:
    paths, pages, spaces, notes, area = [], [], [], [], 0
    for number, page in enumerate(descriptor.pages):
        found = find_page(page, only=number == 0 or page.descriptor != path)
        try:
            imported = images.read(found, progress)
        except FileError as error:
            raise UserError(f"its picture {found.name} cannot be read: {error.cause}") from error
        if imported.document.frames:
            raise UserError(f"its picture {found.name} is an animation, not a sheet")
        size = imported.document.sheet.size
        check_area(area := area + size.w * size.h)
        if page.size and page.size != size and min(page.size) > 0:
            notes.append(f"{found.name} is {size.w}x{size.h}, but the atlas was made for {page.size.w}x{page.size.h}.")
        paths.append(found)
        pages.append(imported.document.sheet)
        spaces.append(imported.document.colour_space)
        notes += imported.notes
    space, mixed = shared_colour_space(spaces)
    return tuple(paths), pages, space, notes + mixed


def _regions_and_frames(entries: Sequence[AtlasEntry]) -> Iterator[tuple[PageRegion, Frame]]:
    """Some tools write pixels that reach past the frame, and engines draw those, so the frame grows to hold them.

    The frames of one name and size grow alike, so that they still line up by their corners.
    """
    keys = [(stem_and_number(entry.name)[0], entry.region.size) for entry in entries]
    parts: dict[tuple[str, Size], set[Rect]] = {}
    for key, (name, region, pivot, *_) in zip(keys, entries, strict=True):
        numbers = *region.rect, *region.size, *region.at, *(pivot or ())
        if min(*region.rect.size, *region.size) < 0 or max(map(abs, numbers)) > MAX_SIDE:
            raise UserError(f'the frame "{name[:80]}" has a negative size, or a number past the limit of {MAX_SIDE:,}')
        parts.setdefault(key, {Rect(0, 0, max(region.size.w, 1), max(region.size.h, 1))}).add(region.in_frame)
    wholes = {key: Rect.around(rects) for key, rects in parts.items()}
    for id, (key, (name, region, pivot, *_)) in enumerate(zip(keys, entries, strict=True)):
        whole, pivot = wholes[key], pivot or Point(region.size.w // 2, region.size.h)
        frame = Frame(id, Rect(*region.rect.origin, *whole.size), Rect(*pivot, 0, 0).within(whole).origin, name)
        yield region._replace(size=whole.size, at=region.in_frame.within(whole).origin), frame


def _overhang_notes(descriptor: Descriptor, paths: tuple[Path, ...], pages: list[Sheet]) -> list[str]:
    overhanging = 0
    for name, region, *_ in descriptor.entries:
        sheet = pages[region.page]
        if not region.rect.empty and (inside := region.rect.intersection(sheet.rect)) != region.rect:
            if inside.empty:
                picture = f"{paths[region.page].name}, which is {sheet.size.w}x{sheet.size.h}"
                raise UserError(f'the frame "{name[:80]}" lies outside {picture}; is that the right picture?')
            overhanging += 1
    return [f"Frames that reach past the picture's edge are blank there ({overhanging:,})."] if overhanging else []


def _animations(descriptor: Descriptor, otherwise: str) -> list[Animation]:
    entries = descriptor.entries
    steps = [
        Step(id, entry.duration, flip_x=entry.flip_x, flip_y=entry.flip_y, event=descriptor.events.get(id, ""))
        for id, entry in enumerate(entries)
    ]
    animations = []
    check_items(sum(tag.last - tag.first + 1 for each in descriptor.timelines for tag in each.tags), "steps")
    for ids, tags, copies in descriptor.timelines:
        for animation, own in zip(tagged_animations(tags, [steps[id] for id in ids]), copies, strict=True):
            played = (step.but(frame=own[step.frame]) if step.frame in own else step for step in animation.steps)
            animations.append(animation.but(steps=tuple(played)))
    taken = {animation.name for animation in animations}
    animations += [
        Animation(name, tuple(steps[id] for id in ids)) for name, ids in descriptor.runs.items() if name not in taken
    ]
    animations += animations_by_name(steps_left_out(animations, steps), [entry.name for entry in entries], otherwise)
    return uniquely_named(animations)
