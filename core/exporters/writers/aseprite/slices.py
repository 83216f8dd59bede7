"""Boxes, points and pivots as slices. Those of the original keep their keys, nine-patches and user data."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from core.base.geometry import Point, Rect, Size
from core.base.names import valid_text
from core.codecs.aseprite.records import AseSlice, AseSliceKey
from core.exporters.writers.aseprite.canvas import Place
from core.exporters.writers.aseprite.original import Original
from core.importers.aseprite.pixel_ratio import stretch_of, stretched
from core.importers.point_slices import placed_slices
from core.importers.tags import PIVOT_SLICE
from core.model.animation import Frame, Step

_HIDDEN = Rect(0, 0, 0, 0)


class _Track:
    """A slice, as it is in each of the file's frames."""

    def __init__(self, slice: AseSlice) -> None:
        self.slice, self.name = slice, valid_text(slice.name)
        self._own = sorted(slice.keys, key=lambda key: key.frame)
        self.has_pivot = any(key.pivot for key in slice.keys)
        self.is_pivot = self.has_pivot and self.name.lower() == PIVOT_SLICE  # and so it is no box
        self.shown: dict[int, AseSliceKey] = {}

    def own_key(self, frame: int | None) -> AseSliceKey | None:
        """The key that held in a frame of the original."""
        count = 0 if frame is None else bisect_right(self._own, frame, key=lambda key: key.frame)
        return self._own[count - 1] if count else None

    def showed_in(self, frame: int | None) -> bool:
        return (key := self.own_key(frame)) is not None and not key.rect.empty

    def show(self, number: int, frame: int | None, rect: Rect) -> None:
        """A nine-patch keeps its borders when its size changes."""
        others = self.shown.get(number - 1), *(key for key in self._own if not key.rect.empty)
        like = self.own_key(frame) if self.showed_in(frame) else next(filter(None, others), None)
        centre = like and like.centre
        if like and centre and not centre.empty and like.rect.size != rect.size:
            centre = centre._replace(
                w=max(1, centre.w + rect.w - like.rect.w), h=max(1, centre.h + rect.h - like.rect.h)
            )
        self.shown[number] = AseSliceKey(0, rect, centre, like and like.pivot)

    def record(self, frames: Sequence[int | None]) -> AseSlice:
        """A key where it changes, and where the original had one."""
        keys, last, stated = [], None, {key.frame for key in self._own}
        for number, frame in enumerate(frames):
            key = self.shown.get(number)
            if key is None and (own := self.own_key(frame)) and own.rect.empty:
                key = own._replace(frame=0)
            elif key is None and last:
                key = last if last.rect.empty else AseSliceKey(0, _HIDDEN)
            if key and (key != last or frame in stated):
                keys.append(key._replace(frame=number))
            stated.discard(-1 if frame is None else frame)
            last = key
        return replace(self.slice, keys=keys)


def slices_of(
    frames: dict[int, Frame], steps: list[Step], canvas: tuple[Size, list[Place]], stretch: Size, original: Original
) -> list[AseSlice]:
    """`stretch` is the number of the canvas's pixels that make one of the file's."""
    (size, places), numbers = canvas, [original.frames.get(step.frame) for step in steps]
    rescale = stretch_of(original.sprite) if stretch == (1, 1) else Size(1, 1)
    tracks = [_Track(_stretched(slice, rescale)) for slice in original.sprite.slices]
    _follow_renaming(tracks, frames, original, stretch)
    by_name: dict[str, list[_Track]] = {}
    for track in tracks:
        by_name.setdefault(track.name, []).extend([] if track.is_pivot else [track])
    for number, (step, place, own) in enumerate(zip(steps, places, numbers, strict=True)):
        for name, placed in (each for each in placed_slices(frames[step.frame], step) if not each[1].empty):
            free = [track for track in by_name.setdefault(name, []) if number not in track.shown]
            if not free:
                tracks += (free := [_Track(AseSlice(name))])
                by_name[name] += free
            rect = _shrunk(placed.moved(*place.pivot), stretch)
            min(free, key=lambda track: not track.showed_in(own)).show(number, own, rect)
    _put_pivots(tracks, places, numbers, Frame.standing(0, Rect(0, 0, *size)).pivot, stretch)
    deleted = (not track.shown and any(not key.rect.empty for key in track.slice.keys) for track in tracks)
    return [track.record(numbers) for track, gone in zip(tracks, deleted, strict=True) if not gone]


def _put_pivots(tracks: list[_Track], places: list[Place], frames: list[int | None], usual: Point, by: Size) -> None:
    """In the slice that the reader takes it from. A slice is added where there is none and the pivot is unusual."""
    named = [track for track in tracks if track.is_pivot]
    others = sorted((t for t in tracks if t.has_pivot and not t.is_pivot), key=lambda t: t.name.lower() != PIVOT_SLICE)
    for number, (place, frame) in enumerate(zip(places, frames, strict=True)):
        for track in named:
            if (key := track.own_key(frame)) and not key.rect.empty:
                track.show(number, frame, key.rect)
        pivot = _shrunk(Rect(*place.pivot, 1, 1), by).origin
        if not (giver := next((track for track in (*named, *others) if number in track.shown), None)):
            if place.pivot == usual:
                continue
            if not named:
                tracks += (named := [_Track(AseSlice(PIVOT_SLICE))])
            giver = named[0]
            giver.show(number, frame, before.rect if (before := giver.shown.get(number - 1)) else Rect(*pivot, 1, 1))
        key = giver.shown[number]
        giver.shown[number] = key._replace(pivot=Point(pivot.x - key.rect.x, pivot.y - key.rect.y))


def _follow_renaming(tracks: list[_Track], frames: dict[int, Frame], original: Original, stretch: Size) -> None:
    """A slice whose name no box has goes to the box of a new name that lies where it did."""
    names = {box.name for frame in frames.values() for box in frame.boxes}
    new = names - {track.name for track in tracks}
    for track in (track for track in tracks if new and track.name not in names and not track.is_pivot):
        keys = ((frame, track.own_key(original.frames.get(id))) for id, frame in frames.items())
        boxes = (box for frame, key in keys if key for box in frame.boxes if _shrunk(box.rect, stretch) == key.rect)
        if name := next((box.name for box in boxes if box.name in new), None):
            new.remove(name)
            track.name, track.slice = name, replace(track.slice, name=name)


def _shrunk(rect: Rect, by: Size) -> Rect:
    return Rect.from_edges(rect.x // by.w, rect.y // by.h, -(-rect.right // by.w), -(-rect.bottom // by.h))


def _stretched(slice: AseSlice, by: Size) -> AseSlice:
    def key(own: AseSliceKey) -> AseSliceKey:
        pivot = own.pivot and Point(own.pivot.x * by.w, own.pivot.y * by.h)
        return AseSliceKey(own.frame, stretched(own.rect, by), own.centre and stretched(own.centre, by), pivot)

    return replace(slice, keys=[key(each) for each in slice.keys])
