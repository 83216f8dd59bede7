"""Makes several versions of the art, such as its variants or its layers, come out in one layout.

Each is exported by itself, but trimmed and merged by a signature of them all, so the same choices are made each time.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from core.base.geometry import Rect
from core.imaging.pixels import Pixels
from core.model.document import Document
from core.model.export_job import ExportJob

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying by it loses nothing


class Versions:
    """Documents that have the same frames."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self._signatures: dict[Rect, Pixels] = {}

    def signature(self, rect: Rect, values_of: Callable[[Document], NDArray[np.uint64]]) -> Pixels:
        """`digest` of every version's values for this part of the sheet, as 8 bytes a pixel. It is worked out once."""
        if rect not in self._signatures:
            self._signatures[rect] = digest(map(values_of, self.documents))[..., None].view(np.uint8)
        return self._signatures[rect]


class JobInSet(ExportJob, frozen=True):
    """A job whose layout must fit all these versions. It is never saved."""

    versions: Versions | None = None


def in_set(job: ExportJob, versions: Versions) -> ExportJob:
    return JobInSet(**asdict(job)).but(versions=versions) if len(versions.documents) > 1 else job


def versions_of(job: ExportJob) -> Versions | None:
    return job.versions if isinstance(job, JobInSet) else None


def digest(arrays: Iterable[NDArray[np.uint64]]) -> NDArray[np.uint64]:
    """For each place, a hash of what all the arrays hold there. It is 0 only where they all hold 0."""
    total, any_set = np.zeros(1, np.uint64), np.zeros(1, bool)
    for values in arrays:
        total, any_set = (total ^ values) * _MIXER, any_set | (values != 0)
        total ^= total >> np.uint64(29)
    return total | any_set
