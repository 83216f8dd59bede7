"""Lossless animated WebP, written a frame at a time."""

from functools import partial

from core.base.progress import Progress
from core.codecs.webp import encode_still, join_frames
from core.exporters.frames.animation_stream import encoded_frames, stream_animation
from core.exporters.output import Output
from core.model.document import Document
from core.model.export_job import ExportJob

_LARGEST_SIDE = 16_383


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    clip = stream_animation(document, job, progress, _LARGEST_SIDE)
    frames = encoded_frames(clip, job.enlargement, partial(encode_still, method=1, quality=50), grid=2)
    content = join_frames(frames, clip.plays, document.colour_space)
    return Output({job.output: content}, tuple(clip.notes))
