"""A plain sheet, PNG or BMP: as it is in the document, or with its frames laid out anew."""

from core.exporters.job.options import layout_of
from core.exporters.output import Output
from core.exporters.pages.layout import Atlas
from core.model.document import Document
from core.model.export_job import ExportJob, ExportLayout


def describe(document: Document, job: ExportJob, atlas: Atlas) -> Output:
    """It has no descriptor, so a note says how to find its frames."""
    if layout_of(job) is ExportLayout.PACKED:
        return Output({}, ("A plain sheet does not say where packed frames are; an atlas does.",))
    return Output({}, tuple(f"Each frame is {region.rect.w}x{region.rect.h}." for region in atlas.regions[:1]))
