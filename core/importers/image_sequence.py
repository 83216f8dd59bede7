"""Many picture files as one document: numbered images, or a folder."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from core.base.errors import UserError
from core.base.limits import check_area, check_frame_count
from core.base.names import natural_order, valid_text
from core.base.progress import Progress
from core.imaging.colour_space import ColourSpace, shared_colour_space
from core.importers import images
from core.importers.imported import Imported, PageRegion
from core.importers.page_regions import gather_frames
from core.importers.registry import PICTURE_SUFFIXES
from core.importers.tags import animations_by_name, is_generic_name, uniquely_named
from core.model.animation import DEFAULT_DURATION, Animation, Frame, Step
from core.model.sheet import Sheet

_DEEPEST_FOLDER = 2  # below the one that was opened
_AT_ONCE = 2
_SMALL_PIXELS = 2**16


def pictures_in(folder: Path, depth: int = _DEEPEST_FOLDER) -> list[Path]:
    """Its own pictures or, if it has none, those of the folders in it."""
    with os.scandir(folder) as entries:
        shown = [entry for entry in entries if not entry.name.startswith((".", "__MACOSX"))]
    pictures = [Path(e) for e in shown if e.name.lower().endswith(PICTURE_SUFFIXES) and e.is_file()]
    if not pictures and depth:
        pictures = [path for entry in shown if entry.is_dir() for path in pictures_in(Path(entry), depth - 1)]
    return sorted(pictures, key=natural_order)


def read(paths: Sequence[Path], progress: Progress) -> Imported:
    """One folder, or several pictures. A still is one frame; an animated file brings its own animation."""
    folder = paths[0] if paths[0].is_dir() else paths[0].parent
    files = pictures_in(folder) if folder == paths[0] else sorted(paths, key=natural_order)
    if not files:
        raise UserError("there are no pictures in this folder")
    check_frame_count(len(files))
    pages: list[Sheet] = []
    spaces: list[ColourSpace] = []
    regions: list[PageRegion] = []
    frames: list[Frame] = []
    stills: list[Step] = []
    animations: list[Animation] = []
    notes: dict[str, None] = {}
    depth = len(folder.parts)
    for path, imported in zip(files, _read_all(files, progress), strict=True):
        document, first = imported.document, len(frames)
        inside = path.parts[:depth] == folder.parts and path.anchor == folder.anchor
        name = "/".join([*(path.parts[depth:-1] if inside else ()), path.stem])
        for rect in [frame.rect for frame in document.frames.values()] or [document.sheet.rect]:
            regions.append(PageRegion(len(pages), rect, rect.size))
            frames.append(Frame.standing(len(frames), rect, "" if document.frames else valid_text(name)))
        check_frame_count(len(frames))
        for animation in document.animations:
            steps = tuple(step.but(frame=first + step.frame) for step in animation.steps)
            animations.append(animation.but(steps=steps))
        stills += [] if document.frames else [Step(first, DEFAULT_DURATION)]
        pages.append(document.sheet)
        spaces.append(document.colour_space)
        notes |= dict.fromkeys(imported.notes)
    title = folder.absolute().name
    named = animations_by_name(stills, [frame.name for frame in frames], title)
    if len(named) == len(stills) > 1:  # no names run in a series
        named = [Animation(title, tuple(stills))]
    elif len(named) == 1 and is_generic_name(named[0].name):
        named = [named[0].but(name=title)]
    document = gather_frames(pages, regions, frames, uniquely_named(named + animations), progress)
    space, mixed = shared_colour_space(spaces)
    return Imported(document.but(colour_space=space), (*notes, *mixed), tuple(files), tuple(files), tuple(regions))


def _read_all(files: Sequence[Path], progress: Progress) -> Iterator[Imported]:
    """Large pictures are decoded side by side, though never far ahead of the limit. Small ones would only queue."""
    area = latest = 0
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for start in range(0, len(files), _AT_ONCE):
            progress.report(start, len(files))
            each = pool.map if latest > _SMALL_PIXELS else map
            for imported in each(lambda path: images.read(path, Progress()), files[start : start + _AT_ONCE]):
                latest = imported.document.sheet.size.w * imported.document.sheet.size.h
                check_area(area := area + latest)
                yield imported
