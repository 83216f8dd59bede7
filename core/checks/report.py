"""Runs every check on a document, and fixes what they find."""

from collections.abc import Callable, Iterable, Sequence

from core.base.errors import UserError
from core.base.progress import Progress
from core.checks import edges, frames, halo, holes, jitter, masks, strays, timing
from core.checks.finding import Finding, FindingKind, Fix
from core.checks.frame_cache import FrameCache
from core.checks.repair import pixels_found
from core.imaging.region import Region
from core.model.change import change_between
from core.model.document import Document
from core.model.transparency import Key, Mask, OwnAlpha

_PIXEL_CHECKS = {OwnAlpha: (edges, strays), Key: (edges, strays, holes, halo), Mask: (edges, strays, masks)}
_OTHER_CHECKS = (frames.check_empty, frames.check_duplicates, frames.check_unused, jitter.check, timing.check)
_ORDER = {flaw: place for place, flaw in enumerate(FindingKind)}


class Report:
    """With an `earlier` report, of any document, it costs about what differs between the two."""

    def __init__(self, document: Document, progress: Progress, earlier: "Report | None" = None) -> None:
        modules = _PIXEL_CHECKS[type(document.transparency)]
        finders = [finder for module in modules for finder in module.FINDERS]
        self.document = document
        # Which finders run, and what they know besides the pixels round a frame.
        self._setting: object = (
            modules,
            masks in modules and (masks.ground_of(document), document.stage.blit.convention),
        )
        known = earlier._survey if earlier and earlier._setting == self._setting else None
        self._survey: FrameCache = FrameCache(document, finders, known, progress)
        checks: list[Callable[[FrameCache], Iterable[Finding]]] = [
            *(module.check for module in modules),
            *_OTHER_CHECKS,
        ]
        found = [finding for check in checks for finding in check(self._survey)]
        # A speck of fringe or of mask is better named as that.
        named = {
            each.rect
            for each in found
            if each.flaw in (FindingKind.FRINGE, FindingKind.MASK_MISMATCH) and not each.minor
        }
        self.findings = [each for each in found if each.flaw is not FindingKind.STRAY or each.rect not in named]
        self.findings.sort(key=lambda each: (_ORDER[each.flaw], each.minor, self._number(each), each.animation or 0))
        if ignored := set(document.ignored):
            for finding in self.findings:
                finding.ignored = finding.flaw in ignored or finding.key(document) in ignored

    def subject(self, finding: Finding) -> str:
        if finding.frame is not None:
            return f"frame {self._number(finding)}"
        return "the sheet" if finding.animation is None else f"“{self.document.animations[finding.animation].name}”"

    def steps_of(self, finding: Finding) -> tuple[int, tuple[int, ...]] | None:
        """The animation and the steps in which it is seen."""
        if finding.animation is not None:
            return finding.animation, finding.steps
        play = self._survey.playlist
        if finding.frame is None or (row := play.first_row[self._number(finding)]) < 0:
            return None
        return int(play.animation[row]), (int(play.step[row]),)

    def pixels_of(self, finding: Finding, progress: Progress) -> Region | None:
        return next((batch.region(runs) for batch, runs in pixels_found(self.document, [finding], progress)), None)

    def fixed(self, document: Document, findings: Sequence[Finding], fix: Fix | None, progress: Progress) -> Document:
        """By default, each by its likeliest fix. If `document` has been edited since, those that are still there."""
        if document is not self.document:
            wanted = {(finding.key(self.document), finding.fixes) for finding in findings}
            findings = [f for f in Report(document, progress, self).findings if (f.key(document), f.fixes) in wanted]
        jobs: dict[Fix, list[Finding]] = {}
        for finding in findings:
            if finding.fixes and (fix is None or fix in finding.fixes):
                jobs.setdefault(fix or finding.fixes[0], []).append(finding)
        result = document
        for each, chosen in jobs.items():
            result = each.apply(result, chosen, progress)
        if jobs and not change_between(document, result).kinds:
            raise UserError("That fix changes nothing here. Paint it out, or ignore the finding")
        return result

    def _number(self, finding: Finding) -> int:
        return -1 if finding.frame is None else self._survey.index.numbers[finding.frame]
