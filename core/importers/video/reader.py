"""A video as one animation."""

from fractions import Fraction
from pathlib import Path

import numpy as np
from PIL import Image

from core.analysis.repetition import best_loop, is_repeat
from core.base.geometry import Size
from core.base.names import valid_text
from core.base.progress import Progress
from core.base.wording import count_text
from core.codecs.binary import check_readable
from core.codecs.video.containers import demuxer_for
from core.codecs.video.reading import open_video
from core.imaging.pixels import Pixels
from core.importers import images
from core.importers.imported import Imported
from core.importers.sheet_layout import SheetLayout
from core.importers.video.sampling import plan_sampling
from core.model.animation import Animation, Step
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.source import Source
from core.model.video_choice import VideoChoice

_NO_LOOP = "no part of the video comes round again, so all of the range was kept"


def read(path: Path, progress: Progress, choice: VideoChoice) -> Imported:
    """The document's source records `choice`."""
    check_readable(path)
    with path.open("rb") as file:
        if demuxer_for(file) is None:
            return images.read(path, progress)  # a picture is known by its content
    pictures: list[Pixels] = []
    times: list[Fraction] = []
    changes: list[int] = []  # the pictures that are no repeats
    with open_video(lambda: path.open("rb"), progress) as video:
        sampling = plan_sampling(video, choice)
        for time, whole in zip(sampling.times, video.pictures_at(sampling.times, sampling.slack), strict=True):
            picture = _reduced(whole, sampling.size)
            if not (changes and is_repeat(pictures[changes[-1]], picture, video.noisy_repeats)):
                changes.append(len(pictures))
            elif not choice.keep_repeats:
                continue
            pictures.append(picture)
            times.append(time)
    durations = [after - time for time, after in zip(times, [*times[1:], sampling.end], strict=True)]
    notes = [sampling.note] if sampling.note else []
    if dropped := len(sampling.times) - len(pictures):
        notes.append(f"dropped {count_text(dropped, 'repeated frame')}; the frames before them last longer")
    if choice.loop and (loop := best_loop([pictures[number] for number in changes])):
        first, after = changes[loop.start], changes[loop.stop]
        if first == 0 and not choice.keep_repeats:  # the range may start part of the way through a held picture
            durations[0] = max(durations[0], durations[after])
        pictures, durations = pictures[first:after], durations[first:after]
        notes.append(f"the best loop is from {float(times[first]):.2f} s to {float(times[after]):.2f} s")
    elif choice.loop:
        notes.append(_NO_LOOP)
    document = _laid_out(pictures, durations, sampling.size, valid_text(path.stem))
    return Imported(document.but(source=Source(path, video=choice, lossy=video.lossy)), tuple(notes), (path,))


def _reduced(picture: Pixels, size: Size) -> Pixels:
    if picture.shape[:2] == (size.h, size.w):
        return picture
    return np.asarray(Image.fromarray(picture).resize(size, Image.Resampling.BOX))


def _laid_out(pictures: list[Pixels], durations: list[Fraction], size: Size, name: str) -> Document:
    layout = SheetLayout([size] * len(pictures))
    pixels = layout.blank()
    for rect, picture in zip(layout.rects, pictures, strict=True):
        pixels[rect.slices] = picture
    steps = tuple(Step(number, duration) for number, duration in enumerate(durations))
    return layout.document(Sheet.of(pixels, None), [Animation(name, steps)])
