"""Restore: replaces a damaged sheet with the art that it was made from, and carries its frames over."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from core.analysis.restoration.pixel_grid import PixelGrid
from core.analysis.restoration.restore import Restored, restore
from core.analysis.restoration.summary import NOTHING_TO_RESTORE
from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.base.progress import Progress
from core.commands.slicing import cut_automatically, without_cut
from core.commands.source_tracking import track_cut
from core.compositor.cutout import cut_out
from core.imaging.pixels import Pixels, as_words
from core.model.animation import Animation, Frame
from core.model.document import Document
from core.model.grid import Grid
from core.model.plane import Plane
from core.model.restoration import Restoration
from core.model.source import Source
from core.model.source_digests import layer_records, loose_regions, recorded
from core.model.transparency import Key, Mask, OwnAlpha, Transparency

_EDITED = "the sheet was restored after it had been edited"


class Trial(NamedTuple):
    """What restoration makes of a document's pixels."""

    rects: Sequence[Rect]  # the whole sheet, or each frame if they are pictures of their own
    before: Sequence[Pixels]
    restored: Restored


def why_not_restorable(document: Document) -> str:
    """Empty if the document is one flat picture, which is all that restoration works on."""
    if document.pack.sources:
        return "this sheet was made of several files; tick Restore for each in the Sources panel"
    if len(document.sheet.layers) > 1 or any(
        cel.overflow or cel.link for cel in document.sheet.layers[0].cels.values()
    ):
        return "only a sheet of one layer, with no linked cels or art outside its frames, can be restored"
    return ""


def try_restoration(
    document: Document, how: Restoration, lossy: bool, progress: Progress, most_frames: int | None = None
) -> Trial:
    """`lossy` says that the pixels came from a JPEG file. `most_frames` makes it a quick look at the first few."""
    if reason := why_not_restorable(document):
        raise UserError(reason)
    rects = _own_pictures(document, check_rest=not most_frames)[:most_frames] or [document.sheet.rect]
    before = [_pixels(document, rect) for rect in progress.through(rects)]
    return Trial(rects, before, restore(before, how, progress, lossy))


def restore_sheet(document: Document, how: Restoration, file_name: str, lossy: bool, progress: Progress) -> Document:
    """Frames and the work on them follow the art. A cut that the artist has not touched is made again."""
    trial = try_restoration(document, how, lossy, progress)
    if not trial.restored.changed:
        raise UserError(NOTHING_TO_RESTORE)
    progress.report(0, 0)
    after = _with_trial(document, how, trial)
    if document.frames and not (document.source and document.source.frames) and _is_as_cut(document, file_name):
        return cut_automatically(without_cut(after), file_name)
    return track_cut(after)


def restore_as_read(document: Document, how: Restoration, lossy: bool, progress: Progress) -> tuple[Document, Restored]:
    """For a file that has just been read, so nothing is cut. Clean art comes back as it is."""
    trial = try_restoration(document, how, lossy, progress)
    return _with_trial(document, how, trial) if trial.restored.changed else document, trial.restored


def _is_as_cut(document: Document, file_name: str) -> bool:
    try:
        fresh = cut_automatically(without_cut(document), file_name)
    except UserError:
        return False
    return (fresh.frames, fresh.animations) == (document.frames, document.animations)


def _own_pictures(document: Document, check_rest: bool) -> list[Rect]:
    """The frames' rectangles, if the frames came from a file and nothing is drawn outside them."""
    if not (document.source and document.source.frames):
        return []
    areas = {id: frame.rect for id, frame in document.frames.items()}
    for region in loose_regions(document.sheet.rect, areas) if check_rest else ():
        if np.ptp(as_words(_pixels(document, region.rect))[region.bits]):
            return []
    return list(dict.fromkeys(areas.values()))


def _pixels(document: Document, rect: Rect) -> Pixels:
    """As RGBA with the key colour still in it. A mask is the artist's own word on what is clear, so it is applied."""
    sheet, rule = document.sheet, document.transparency
    if isinstance(rule, Mask):
        return np.ascontiguousarray(
            cut_out(Document(sheet.with_layer(0, sheet.layers[0].but(effects=None)), rule), rect).keyed
        )
    return np.ascontiguousarray(sheet.colours_of(sheet.layers[0].plane.read(rect)))


def _with_trial(document: Document, how: Restoration, trial: Trial) -> Document:
    places = _places(trial)
    size = Rect.around([Rect(0, 0, 1, 1), *places]).size if trial.restored.grids else document.sheet.size
    pixels = np.zeros((size.h, size.w, 4), np.uint8)
    for place, picture in zip(places, trial.restored.pictures, strict=True):
        inside = place.intersection(Rect(0, 0, *size))
        pixels[inside.slices] = picture[inside.within(place).slices]
    sheet = document.sheet.but(layers=(document.sheet.layers[0].but(plane=Plane(pixels)),), palette=None)
    after = document.but(sheet=sheet, transparency=_rule(document, trial.restored))
    frame, animation = _movers(trial, places)
    if trial.restored.grids:
        frames = {id: frame(old) for id, old in document.frames.items()}
        after = after.but(frames=frames, animations=tuple(map(animation, document.animations)), grid=_grid(frames))
    source = document.source
    if source is None:
        return after
    if not _is_as_read(document, source):
        return after.but(source=source.but(misplaced=_EDITED, restoration=how))
    read = after.but(
        frames={id: frame(old) for id, old in source.frames.items()},
        animations=tuple(map(animation, source.animations)),
    )
    fresh = Source(source.path, source.others, source.files, restoration=how, video=source.video, lossy=source.lossy)
    return after.but(source=recorded(fresh, read))


def _is_as_read(document: Document, source: Source) -> bool:
    """Whether restoring the source's files would give what restoring the document does."""
    if (
        source.restoration
        or source.parts
        or source.scales
        or source.misplaced
        or isinstance(document.transparency, Mask)
    ):
        return False
    if source.frames and source.areas != {id: frame.rect for id, frame in document.frames.items()}:
        return False
    return source.size == document.sheet.size and layer_records(document.sheet, source.areas) == source.layers


def _places(trial: Trial) -> list[Rect]:
    """Where each restored picture goes: the old layout, reduced only as far as leaves room for all."""
    pairs = list(zip(trial.rects, (picture.shape for picture in trial.restored.pictures), strict=True))
    if not trial.restored.grids:
        return list(trial.rects)
    across = max(Fraction(shape[1], rect.w) for rect, shape in pairs)
    down = max(Fraction(shape[0], rect.h) for rect, shape in pairs)
    return [Rect(rect.x * across // 1, rect.y * down // 1, shape[1], shape[0]) for rect, shape in pairs]


def _movers(trial: Trial, places: Sequence[Rect]) -> tuple[Callable[[Frame], Frame], Callable[[Animation], Animation]]:
    """Functions that take a frame, and an animation, to the restored sheet."""
    grids = trial.restored.grids
    if not grids:
        return (lambda frame: frame), (lambda animation: animation)
    numbers = {rect: number for number, rect in enumerate(trial.rects)}

    def frame(old: Frame) -> Frame:
        number = numbers.get(old.rect, 0)
        moved = _frame_on(grids[number], old.but(rect=old.rect.within(trial.rects[number])))
        return moved.but(rect=moved.rect.moved(*places[number].origin))

    return frame, partial(_animation_on, grids[0])


def _frame_on(grid: PixelGrid, old: Frame) -> Frame:
    def on_sheet(x: int, y: int) -> Point:
        return Point(grid.columns.lattice.border_near(old.rect.x + x), grid.rows.lattice.border_near(old.rect.y + y))

    origin = on_sheet(0, 0)

    def point(x: int, y: int) -> Point:
        at = on_sheet(x, y)
        return Point(at.x - origin.x, at.y - origin.y)

    def rect(was: Rect) -> Rect:
        (x, y), (right, bottom) = point(*was.origin), point(was.right, was.bottom)
        return Rect(x, y, max(1, right - x), max(1, bottom - y))

    new = Frame.standing(old.id, rect(Rect(0, 0, *old.rect.size)).moved(*origin), old.name)
    return new.but(
        pivot=new.pivot if old.pivot == Frame.standing(0, old.rect).pivot else point(*old.pivot),
        boxes=tuple(box.but(rect=rect(box.rect)) for box in old.boxes),
        points=tuple(each.but(at=point(*each.at)) for each in old.points),
    )


def _animation_on(grid: PixelGrid, old: Animation) -> Animation:
    across, down = grid.scale
    steps = (step.but(offset=Point(round(step.offset.x / across), round(step.offset.y / down))) for step in old.steps)
    return old.but(steps=tuple(steps))


def _grid(frames: dict[int, Frame]) -> Grid | None:
    rects = [frame.rect for frame in frames.values()]
    regular = rects and all(r.size == rects[0].size and not (r.x % r.w or r.y % r.h) for r in rects)
    return Grid(rects[0].size) if regular else None


def _rule(document: Document, restored: Restored) -> Transparency:
    """A key stays while it has something left to clear. The new sheet has no palette for it to index."""
    key, palette = document.transparency, document.sheet.palette
    if not isinstance(key, Key) or (restored.ground and len(key.ranges) < 2):
        return OwnAlpha()
    indexed = Key.of(palette[key.index][:3]).ranges if palette and key.index is not None else ()
    return key.but(ranges=(*key.ranges, *indexed), index=None)
