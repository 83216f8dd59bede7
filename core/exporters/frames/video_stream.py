"""An animation as a video for sharing: enlarged by a whole number, with even sides."""

import numpy as np

from core.base.geometry import Size
from core.base.progress import Progress
from core.codecs.video.writing import LARGEST_SIDE, Encoding, encode_video
from core.exporters.frames.animation_stream import stream_animation
from core.exporters.output import Output
from core.imaging.pixels import Pixels, Words, as_rgba, enlarged, word_of
from core.model.document import Document
from core.model.export_job import ExportJob


def write_video(document: Document, job: ExportJob, progress: Progress, encoding: Encoding) -> Output:
    clip = stream_animation(document, job, progress, LARGEST_SIDE)
    # Colour is stored for blocks of 2x2, so only an even enlargement keeps it inside its own pixels.
    scale = max(job.enlargement, job.enlarge_to // max(clip.size) // 2 * 2)
    size = Size(*(side * scale + side * scale % 2 for side in clip.size))
    ground = word_of((*job.background, 255)) if job.background else 0

    def finished(picture: Words) -> Pixels:
        canvas = as_rgba(np.full((size.h, size.w), ground, np.uint32))
        canvas[: clip.size.h * scale, : clip.size.w * scale] = enlarged(as_rgba(picture), scale)
        return canvas

    pictures = ((finished(picture), ticks) for picture, ticks in clip.timed_pictures())
    content = encode_video(encoding, size, pictures, clip.time_base.ticks_a_second, clip.plays)
    return Output({job.output: content}, tuple(clip.notes))
