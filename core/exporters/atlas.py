"""What all atlas formats share: the pages, laid out and encoded, that their descriptors speak of."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from core.base.progress import Progress, SubProgress
from core.exporters.frames.frame_list import FrameList
from core.exporters.job.file_names import check_not_inputs, page_path, source_paths
from core.exporters.output import Output
from core.exporters.pages.layout import Adjustment, Atlas, DescriptorKind, lay_out
from core.exporters.pages.page_images import page_images
from core.model.document import Document
from core.model.export_job import ExportJob


class Images(NamedTuple):
    names: list[str]  # of the pages' files
    output: Output

    def described(self, descriptors: Mapping[Path, str], notes: Iterable[str]) -> Output:
        files = {path: text.encode(errors="surrogateescape") for path, text in descriptors.items()}
        return Output(files | self.output.files, (*self.output.notes, *notes))


def atlas_of(
    document: Document,
    job: ExportJob,
    frame_list: FrameList,
    descriptor: DescriptorKind,
    progress: Progress,
    adjust: Adjustment = list,
) -> tuple[Atlas, Images]:
    first = job.output.with_suffix(".png")
    check_not_inputs([first], source_paths(document), subject=f"the image that goes with {job.output.name}")
    atlas = lay_out(document, job, frame_list, descriptor, SubProgress(progress, 0, 2), adjust)
    output = page_images(document, job, atlas.pages, first, SubProgress(progress, 1, 2))
    notes = [*atlas.notes, *output.notes]
    if descriptor is DescriptorKind.ONE_A_PAGE:
        regions = atlas.regions
        split = [
            tag.animation.name for tag in frame_list.tags if regions[tag.span[0]].page != regions[tag.span[-1]].page
        ]
        if split:
            notes.append(f"'{split[0]}' does not fit on one page, so each page's file has a part of it.")
    names = [page_path(first, number).name for number in range(len(atlas.pages))]
    return atlas, Images(names, Output(output.files, tuple(notes)))
