"""Animated PNG, written a frame at a time, with delays as exact fractions."""

from functools import partial

from core.base.progress import Progress
from core.codecs.png.animation import join_frames
from core.codecs.png.writing import MOST_THOROUGH_FRAME_PIXELS, png_of
from core.exporters.frames.animation_stream import encoded_frames, stream_animation
from core.exporters.output import Output
from core.model.document import Document
from core.model.export_job import ExportJob


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    clip = stream_animation(document, job, progress)
    quick = clip.length * clip.size.w * clip.size.h * job.enlargement**2 > MOST_THOROUGH_FRAME_PIXELS
    frames = encoded_frames(clip, job.enlargement, partial(png_of, quick=quick))
    return Output({job.output: join_frames(frames, clip.plays, document.colour_space)}, tuple(clip.notes))
